package dev.respite.internal.sync;

import static java.util.Objects.requireNonNullElse;

import dev.respite.internal.state.Entry;
import dev.respite.internal.state.Join;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import dev.respite.spi.RowStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * How the {@link LocalCopy} of a shared app stands against the store: which version of each row it rests on, and what
 * it knows that the store does not. Every method needs the local copy's lock.
 */
final class Replica {
    /** How long a row outlives its content, for instances whose clocks run behind. */
    private static final long MARGIN = 60_000;

    private record Version(long number, long keepUntil) {}

    private final LocalCopy local;
    private final long instance;
    private final Logger log;
    private final Map<Key, Version> versions = new HashMap<>();
    private int purgeAtSize = 64;
    private long purgeAt;

    /** The entries that the store has yet to be given. */
    private final Set<Key> unsent = new LinkedHashSet<>();

    /** Of those, the ones in which more than the block has changed, because steps ran while the store was away. */
    private final Set<Key> diverged = new HashSet<>();

    /**
     * Of the unsent, the ones whose rows the store has taken back to an earlier version. They get a fresh series of versions, so that no
     * other instance takes the next few for the successors of the ones that it knew.
     */
    private final Set<Key> restored = new HashSet<>();

    Replica(LocalCopy local, long instance, Logger log) {
        this.local = local;
        this.instance = instance;
        this.log = log;
    }

    long version(Key key) {
        Version version = versions.get(key);
        return version == null ? RowStore.ABSENT : version.number;
    }

    private void remember(Key key, long version, @Nullable Entry entry) {
        if (version == RowStore.ABSENT) {
            versions.remove(key);
        } else {
            versions.put(key, new Version(version, keepUntil(entry)));
        }
        purgeIfDue();
    }

    private long keepUntil(@Nullable Entry entry) {
        return Math.max(local.now(), entry == null ? 0 : entry.expiresAt()) + MARGIN;
    }

    /** Drops what is kept about rows that have expired, each time that it has doubled or a minute has passed. */
    private void purgeIfDue() {
        long now = local.now();
        if (versions.size() + unsent.size() >= purgeAtSize || now >= purgeAt) {
            purgeAt = now + MARGIN;
            versions.values().removeIf(version -> version.keepUntil <= now);
            unsent.removeIf(key -> isSame(local.get(key), null) && !versions.containsKey(key));
            diverged.retainAll(unsent);
            restored.retainAll(unsent);
            purgeAtSize = 64 + 2 * (versions.size() + unsent.size());
        }
    }

    void markUnsent(Key key) {
        unsent.add(key);
        purgeIfDue();
    }

    /** Applies a step's change without the store. */
    void putDiverged(Key key, @Nullable Entry entry) {
        local.put(key, entry);
        diverged.add(key);
        markUnsent(key);
    }

    boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    List<Key> someUnsent(int most) {
        return unsent.stream().limit(most).toList();
    }

    /** The write that would make the store hold an entry. */
    RowStore.Write write(Key key, @Nullable Entry entry) {
        boolean listed = entry instanceof ScopeState state && state.isListed();
        boolean announced = entry instanceof ScopeState && (unsent.contains(key) || !showsSame(entry, local.get(key)));
        Version before = versions.get(key);
        // A row whose counts were released must outlast the others' copies of them, or they would take it for lost.
        long keepUntil =
                Math.max(keepUntil(entry), before == null || key.type() == Key.Type.JOB ? 0 : before.keepUntil);
        return new RowStore.Write(
                RowFormat.keyText(key),
                version(key),
                Versions.after(restored.contains(key) ? RowStore.ABSENT : version(key)),
                RowFormat.encode(key, entry),
                Duration.ofMillis(keepUntil - local.now()),
                listed,
                announced);
    }

    private static boolean showsSame(@Nullable Entry one, @Nullable Entry other) {
        return Objects.equals(LocalCopy.shown(one), LocalCopy.shown(other));
    }

    /** Takes in a write that the store has accepted. */
    void confirm(Key key, long version, @Nullable Entry written) {
        remember(key, version, written);
        diverged.remove(key);
        restored.remove(key);
        settle(key, written, withLocalBlocks(key, written));
    }

    /** Takes in a row as the store has it now, or with null the news that there is none. */
    void adopt(Key key, RowStore.@Nullable Row row) {
        long known = version(key);
        long current = row == null ? RowStore.ABSENT : row.version();
        if (current == known) {
            return;
        }
        Entry stored =
                row == null ? null : decode(row).map(RowFormat.Decoded::entry).orElse(null);
        Entry own = local.get(key);
        // Nothing but a loss takes a row back, or makes one unreadable.
        boolean lost = stored == null || (known != RowStore.ABSENT && !Versions.follows(current, known));
        Entry joined = stored;
        if (key.type() == Key.Type.JOB) {
            joined = diverged.contains(key) ? own : stored;
        } else if (own instanceof ScopeState mine && (lost || diverged.contains(key))) {
            ScopeState theirs = stored instanceof ScopeState state ? state : ScopeState.empty(key);
            joined = theirs.joinCounts(mine, new Join(instance, lost, local.now()));
        }
        if (!isSame(joined, stored)) {
            diverged.add(key);
        }
        remember(key, current, stored);
        settle(key, stored, withLocalBlocks(key, joined));
        if (unsent.contains(key) && Versions.follows(known, current)) {
            restored.add(key);
        } else {
            restored.remove(key);
        }
    }

    /**
     * Takes in a row that the store has told of unasked, and that may be out of date.
     *
     * @param busy the keys of the swap that is out, whose counts only its answer may change
     */
    void overhear(RowStore.Row row, Set<Key> busy) {
        RowFormat.Decoded decoded = decode(row).orElse(null);
        if (decoded == null || Versions.follows(version(decoded.key()), row.version())) {
            return;
        }
        Key key = decoded.key();
        if (!busy.contains(key)) {
            adopt(key, row);
        } else if (decoded.entry() instanceof ScopeState theirs) {
            local.put(
                    key,
                    requireNonNullElse(local.state(key), ScopeState.empty(key)).joinBlocks(theirs, local.now()));
        }
    }

    /** A block may have started or ended here while the store was being asked. */
    private @Nullable Entry withLocalBlocks(Key key, @Nullable Entry entry) {
        ScopeState own = local.state(key);
        if (own == null || own.expiresAt() <= local.now()) {
            return entry;
        }
        return (entry instanceof ScopeState state ? state : ScopeState.empty(key)).joinBlocks(own, local.now());
    }

    private void settle(Key key, @Nullable Entry stored, @Nullable Entry joined) {
        local.put(key, joined);
        if (isSame(stored, joined)) {
            unsent.remove(key);
            diverged.remove(key);
        } else {
            unsent.add(key);
        }
    }

    /** An entry that has expired is as good as none. */
    private boolean isSame(@Nullable Entry one, @Nullable Entry other) {
        long now = local.now();
        return Objects.equals(one, other)
                || ((one == null || one.expiresAt() <= now) && (other == null || other.expiresAt() <= now));
    }

    private Optional<RowFormat.Decoded> decode(RowStore.Row row) {
        Optional<RowFormat.Decoded> decoded = RowFormat.decode(row.value());
        if (decoded.isEmpty()) {
            log.warn("Skipped the row {}, which cannot be read", row.key().replaceAll("\\P{Graph}", "?"));
        }
        return decoded;
    }
}
