package dev.respite.limit;

import dev.respite.platform.Scope;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One app's blocks and budget counts. It knows no platform. Times are epoch milliseconds on the guard's clock.
 *
 * <p>No method blocks. Those that return a future may cost one round trip, and complete soon even if the server is
 * gone. The others answer from, and at once change, what this process knows. {@link MemoryLedger} is the reference.
 */
public interface Ledger {
    /** How {@link #take} treats the charges. */
    enum Mode {
        /** Only tells whether they would fit. */
        PEEK,
        /** Spends all of them, or none. */
        TAKE,
        /** Spends them whether or not they fit. */
        FORCE
    }

    /**
     * Why a charge does not fit.
     *
     * @param index the charge's place in the list
     * @param awaitsReply whether calls in flight are in the way, so that the next reply may change the answer
     */
    record Shortfall(int index, long until, boolean awaitsReply) {}

    /** A count's state. The limit and the reset are 0 where unknown. */
    record Level(long used, long limit, long resetAt) {}

    /** Hears of changes, whoever made them. */
    interface Watcher {
        /** A hold came, changed or went. */
        void holdChanged(@Nullable Hold before, @Nullable Hold after, long now);
    }

    /** Whether the app and the account surely have no hold and no count, so that their call needs no other look. */
    boolean isClear(String account);

    /** The hold on exactly this bucket of an account, or with null of the app; live or lapsed. */
    @Nullable
    Hold hold(@Nullable String account, String bucket);

    default @Nullable Hold hold(Scope scope) {
        return hold(scope.account(), scope.bucket());
    }

    /** A view of every hold, live or lapsed. */
    Collection<Hold> holds();

    /** Adds a hold atomically, by {@link Hold#merge}. */
    void merge(Hold hold, long now);

    /** Removes a scope's hold, whatever it is. */
    void release(Scope scope, long now);

    /** Makes the caller the probe, as {@link Hold#leased}, if that lapsed hold still stands and has no probe out. */
    CompletableFuture<Boolean> lease(Hold lapsed, long now);

    /** Removes the hold that a probe has disproved, unless it has been extended since. */
    void clear(Hold leased, long now);

    /** Gives the turn of a probe that learned nothing to the next caller, unless it has already lost it. */
    void pass(Hold leased, long now);

    /** Whether this process knows of an account's count, or with null of the app's. */
    boolean hasCounter(@Nullable String account, String counter);

    /** The size that replies have stated for a reported window, as far as this process knows; or 0. */
    long reportedLimit(Scope counter);

    /** A view of the counts that this process knows of. */
    Collection<Scope> counters();

    /** Draws one call's charges, which belong to the app and at most one account. Of several shortfalls, the latest. */
    CompletableFuture<Optional<Shortfall>> take(List<Charge> charges, Mode mode, long now);

    /** Ends a call's flight, and learns what its reply reported. */
    void settle(List<Charge.Receipt> receipts, long now);

    /** The level of each charge's count, in order. */
    CompletableFuture<List<Level>> read(List<Charge> charges, long now);

    /** Drops what has expired, if that is cheap now. A ledger also does so by itself. */
    void tidy(long now);

    void watch(Watcher watcher);
}
