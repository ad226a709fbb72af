package dev.respite.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Scenario;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import dev.respite.internal.state.SlidingLog;
import dev.respite.internal.state.Spending;
import dev.respite.internal.state.Turn;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Entries leave the heap when they expire, with no call to prompt it. */
class LocalCopyTest extends Scenario {
    private final LocalCopy local = new LocalCopy(clock);

    private Key count(String account, String bucket, long seconds) {
        Key key = Key.account(account, bucket);
        long now = clock.millis();
        SlidingLog log = new SlidingLog("calls", Spending.NONE.plus(1, now + seconds * 1_000, 0, now), 0);
        synchronized (local) {
            local.put(key, ScopeState.empty(key).with(log, now));
        }
        return key;
    }

    @Test
    void countsThatHaveEndedAreSweptAndTheOthersStay() {
        Key ended = count("a", "posts", 60);
        Key aloneInItsBucket = count("a", "likes", 60);
        Key live = count("b", "posts", 600);

        advance(120);
        eventually(() -> local.get(ended) == null && local.get(aloneInItsBucket) == null);
        assertThat(local.states().map(ScopeState::key)).containsExactly(live);

        advance(600);
        eventually(local::isEmpty);
    }

    @Test
    void aCountThatWasExtendedStays() {
        Key extended = count("a", "posts", 60);
        Key ended = count("b", "posts", 60);
        count("a", "posts", 600);

        advance(120);
        eventually(() -> local.get(ended) == null);

        assertThat(local.get(extended)).isNotNull();
    }

    @Test
    void aReservationIsGoneTheMomentItEnds() {
        Turn reservation = new Turn("posts", clock.millis() + 60_000, true, List.of());
        synchronized (local) {
            local.put(Key.job("thread"), reservation);
        }

        advance(59);
        assertThat(local.get(Key.job("thread"))).isEqualTo(reservation);
        advance(1);
        assertThat(local.get(Key.job("thread"))).isNull();
    }
}
