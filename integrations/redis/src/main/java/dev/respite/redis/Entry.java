package dev.respite.redis;

import dev.respite.limit.Hold;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one scope: its hold, and the last end of one. Two entries {@linkplain #join join} to the same result
 * in any order and however often, so a late or repeated message does no harm.
 *
 * <p>A stamp is the guard's time, raised above every stamp that the entry already has. So a change that knew of another
 * is the later one, whatever the clocks say.
 *
 * @param keepUntil when every hold that this entry has had is forgotten
 * @param ended the stamp of the last release or successful probe
 * @param endedUntil how far that end reaches; a longer hold is one that it did not know of
 * @param learned the stamp of the hold's last extension
 * @param turn the stamp of the last change to the probe's lease
 */
record Entry(
        Scope scope,
        long keepUntil,
        long ended,
        long endedUntil,
        long learned,
        long turn,
        @Nullable Hold hold) {
    /** The largest whole number that Lua holds exactly. */
    static final long MAX_NUMBER = 1L << 53;

    static Entry blank(Scope scope) {
        return new Entry(scope, 0, 0, 0, 0, 0, null);
    }

    /** The hold, unless it is forgotten. */
    @Nullable
    Hold standing(long now) {
        return hold != null && now < hold.forgetAt() ? hold : null;
    }

    Entry merge(Hold other, long now) {
        Hold old = standing(now);
        Hold merged = old == null ? other : old.merge(other, now);
        return merged.equals(old) ? this : with(stamp(now), turn, merged);
    }

    Entry release(long now) {
        return hold == null
                ? this
                : new Entry(scope, keepUntil, stamp(now), Math.max(endedUntil, hold.until()), 0, 0, null);
    }

    Entry lease(Hold lapsed, long now) {
        return hold != null && hold.until() == lapsed.until() && !hold.isLive(now) && hold.leasedUntil() <= now
                ? with(learned, stamp(now), hold.leased(now))
                : this;
    }

    Entry clear(Hold leased, long now) {
        return hold != null && hold.until() == leased.until() ? release(now) : this;
    }

    Entry pass(Hold leased, long now) {
        return hold != null && hold.until() == leased.until() && hold.leasedUntil() == leased.leasedUntil()
                ? with(learned, stamp(now), hold.unleased())
                : this;
    }

    private long stamp(long now) {
        return Math.max(now, Math.max(ended, Math.max(learned, turn)) + 1);
    }

    private Entry with(long newLearned, long newTurn, Hold newHold) {
        long keep = Math.max(keepUntil, newHold.forgetAt());
        return new Entry(scope, keep, ended, endedUntil, newLearned, newTurn, newHold);
    }

    /** All that either entry knows. Where they tie, this one's word stands. */
    Entry join(Entry other, long now) {
        long keep = Math.max(keepUntil, other.keepUntil);
        Entry end = new Entry(
                scope, keep, Math.max(ended, other.ended), Math.max(endedUntil, other.endedUntil), 0, 0, null);
        Hold mine = surviving(end, now);
        Hold theirs = other.surviving(end, now);
        if (mine == null) {
            return theirs == null ? end : end.with(other.learned, other.turn, theirs);
        }
        if (theirs == null) {
            return end.with(learned, turn, mine);
        }
        Hold merged = mine.merge(theirs, now);
        if (mine.until() == theirs.until()) {
            long lease = other.turn > turn ? theirs.leasedUntil() : mine.leasedUntil();
            long forgetAt = Math.max(merged.forgetAt(), Math.max(mine.forgetAt(), theirs.forgetAt()));
            merged = new Hold(
                    scope,
                    merged.kind(),
                    merged.rule(),
                    merged.basis(),
                    merged.until(),
                    merged.strikes(),
                    forgetAt,
                    lease);
        }
        return end.with(Math.max(learned, other.learned), Math.max(turn, other.turn), merged);
    }

    private @Nullable Hold surviving(Entry end, long now) {
        Hold standing = standing(now);
        return standing == null || (learned <= end.ended && standing.until() <= end.endedUntil) ? null : standing;
    }

    /** As it is stored; a blank entry is not, and is empty. */
    String text() {
        String end = keepUntil + " " + ended + " " + endedUntil;
        if (hold == null) {
            return keepUntil == 0 ? "" : end;
        }
        return end + " " + learned + " " + turn + " " + hold.kind() + " " + Keys.escape(hold.rule()) + " "
                + hold.basis() + " " + hold.until() + " " + hold.strikes() + " " + hold.forgetAt() + " "
                + hold.leasedUntil();
    }

    /** The reverse of {@link #text}. Throws IllegalArgumentException for other text. */
    static Entry parse(Scope scope, String text) {
        if (text.isEmpty()) {
            return blank(scope);
        }
        String[] words = text.split(" ", -1);
        if (words.length != 3 && words.length != 12) {
            throw new IllegalArgumentException("Not an entry");
        }
        Entry end = new Entry(scope, time(words[0]), time(words[1]), time(words[2]), 0, 0, null);
        if (words.length == 3) {
            return end;
        }
        Hold hold = new Hold(
                scope,
                Kind.valueOf(words[5]),
                Keys.unescape(words[6]).intern(),
                Basis.valueOf(words[7]),
                time(words[8]),
                Integer.parseInt(words[9]),
                time(words[10]),
                time(words[11]));
        return end.with(time(words[3]), time(words[4]), hold);
    }

    private static long time(String word) {
        long time = Long.parseLong(word);
        if (time < 0 || time > MAX_NUMBER) {
            throw new IllegalArgumentException("Not a time");
        }
        return time;
    }
}
