package dev.respite.internal.state;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that is known of one scope: its block, its counts, and the calls that wait for it. */
public record ScopeState(
        Key key, @Nullable Hold hold, @Nullable Release release, List<Count> counts, Line line) implements Entry {
    public static ScopeState empty(Key key) {
        return new ScopeState(key, null, null, List.of(), Line.EMPTY);
    }

    /** The hold, live or lapsed, unless it is forgotten. */
    public @Nullable Hold hold(long now) {
        return hold != null && now < hold.forgetAt() ? hold : null;
    }

    /** What listeners and operators see: the hold, or else the app's daily quota if that is used up. */
    public @Nullable Hold shown() {
        Hold shown = hold;
        for (int i = 0; shown == null && key.isAppWide() && i < counts.size(); i++) {
            shown = counts.get(i) instanceof DailyTotal daily ? daily.notice() : null;
        }
        return shown;
    }

    /** Whether every instance must have a copy. */
    public boolean isListed() {
        return release != null || shown() != null;
    }

    public ScopeState withHold(@Nullable Hold changed) {
        return new ScopeState(key, changed, release, counts, line);
    }

    /** This state with a block added, which never shortens the one that stands. */
    public ScopeState block(Hold added, long now) {
        Hold standing = hold(now);
        Hold merged = standing == null ? added : standing.merge(added, now);
        if (merged.equals(standing)) {
            return this;
        }
        // Later than all that this state knows of, whatever the clocks of the instances say.
        long known = Math.max(release == null ? 0 : release.at(), merged.learnedAt());
        return withHold(merged.learnedAt(Math.max(now, known + 1)));
    }

    /** This state with its block ended. */
    public ScopeState released(long now) {
        return hold == null
                ? this
                : new ScopeState(key, null, Release.of(hold, now).join(release), counts, line);
    }

    public @Nullable Count count(String name, long now) {
        for (int i = 0; i < counts.size(); i++) {
            Count count = counts.get(i);
            if (count.name().equals(name)) {
                return now < count.expiresAt() ? count : null;
            }
        }
        return null;
    }

    /** This state with a count in place of the one of its name. Counts that have expired are dropped. */
    public ScopeState with(Count changed, long now) {
        boolean alone = counts.isEmpty()
                || (counts.size() == 1 && counts.getFirst().name().equals(changed.name()));
        if (alone) {
            return withCounts(now < changed.expiresAt() ? List.of(changed) : List.of());
        }
        List<Count> all = new ArrayList<>(counts.size() + 1);
        for (Count count : counts) {
            if (!count.name().equals(changed.name()) && now < count.expiresAt()) {
                all.add(count);
            }
        }
        if (now < changed.expiresAt()) {
            all.add(changed);
        }
        all.sort(Comparator.comparing(Count::name));
        return withCounts(all);
    }

    public ScopeState withCounts(List<Count> changed) {
        return new ScopeState(key, hold, release, List.copyOf(changed), line);
    }

    public ScopeState with(Line changed) {
        return new ScopeState(key, hold, release, counts, changed);
    }

    /** This state without a hold or counts that have ended. */
    public ScopeState withoutEnded(long now) {
        return withHold(hold(now))
                .withCounts(
                        counts.stream().filter(count -> now < count.expiresAt()).toList());
    }

    /** This state with all that another copy knows of blocks. The order in which copies meet makes no difference. */
    public ScopeState joinBlocks(ScopeState other, long now) {
        Release joined = release == null ? other.release : release.join(other.release);
        Hold mine = unless(joined, hold(now));
        Hold theirs = unless(joined, other.hold(now));
        Hold both = mine == null || theirs == null ? (mine == null ? theirs : mine) : mine.merge(theirs, now);
        return new ScopeState(key, both, joined, counts, line);
    }

    private static @Nullable Hold unless(@Nullable Release release, @Nullable Hold hold) {
        return hold == null || (release != null && release.ends(hold)) ? null : hold;
    }

    /** The store's state, with what this instance has counted without it. */
    public ScopeState joinCounts(ScopeState local, Join join) {
        ScopeState joined = local.line.expiresAt() > line.expiresAt() ? with(local.line) : this;
        for (Count own : local.counts) {
            Count stored = count(own.name(), join.now());
            joined = joined.with(stored == null ? own : own.join(stored, join), join.now());
        }
        return joined;
    }

    @Override
    public long expiresAt() {
        long last = Math.max(hold == null ? 0 : hold.forgetAt(), release == null ? 0 : release.keepUntil());
        for (Count count : counts) {
            last = Math.max(last, count.expiresAt());
        }
        return Math.max(last, line.expiresAt());
    }
}
