package dev.respite.limit;

import static dev.respite.platform.Kind.STOP;
import static dev.respite.platform.Kind.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.internal.rules.CountType;
import dev.respite.internal.rules.Reading;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Ledger.Level;
import dev.respite.limit.Ledger.Mode;
import dev.respite.limit.Ledger.Shortfall;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemoryLedgerTest {
    private static final Scope A = Scope.account("a");

    /** Its timer sees a clock that stands at 0, so only the test's own calls expire anything. */
    private final MemoryLedger ledger = new MemoryLedger(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));

    private static Hold hold(Scope scope, Kind kind, String rule, long until, long forgetAt) {
        return new Hold(scope, kind, rule, Basis.STATED, until, 0, forgetAt, 0);
    }

    private static Charge oneIn(String name, long window) {
        return new Charge(A.bucket(name), CountType.SLIDING, 1, 1, window, 0, false, 0);
    }

    private Optional<Shortfall> take(long now, Charge... charges) {
        return ledger.take(List.of(charges), Mode.TAKE, now).join();
    }

    @Test
    void aLongerWaitOverALiveStopIsAStopThatStillNeedsItsProbe() {
        ledger.merge(hold(A, STOP, "first", 100, 130), 50);
        ledger.merge(hold(A, WAIT, "second", 200, 200), 50);

        assertThat(ledger.hold(A)).isEqualTo(hold(A, STOP, "second", 200, 230));
        assertThat(ledger.hold(A).needsProbe()).isTrue();
    }

    @Test
    void aShorterStopMakesAStopOfALiveWait() {
        ledger.merge(hold(A, WAIT, "first", 200, 200), 50);
        assertThat(ledger.hold(A).needsProbe()).isFalse();

        ledger.merge(hold(A, STOP, "second", 100, 130), 50);
        assertThat(ledger.hold(A)).isEqualTo(hold(A, STOP, "first", 200, 230));
    }

    @Test
    void ofTwoHoldsWithOneEndTheFirstStands() {
        Hold first = hold(A, WAIT, "first", 100, 130);
        ledger.merge(first, 50);

        ledger.merge(hold(A, WAIT, "live", 100, 130), 50);
        ledger.merge(hold(A, WAIT, "lapsed", 100, 130), 100);

        assertThat(ledger.hold(A)).isEqualTo(first);
    }

    @Test
    void aLapsedHoldHasOneProbeAtATimeAndOutlivesItsLease() {
        Hold hold = hold(A, STOP, "rule", 100, 130);
        ledger.merge(hold, 50);

        assertThat(ledger.lease(hold, 99)).isCompletedWithValue(false);
        assertThat(ledger.lease(hold, 100)).isCompletedWithValue(true);
        assertThat(ledger.hold(A).forgetAt()).isEqualTo(100 + Hold.LEASE);
        assertThat(ledger.lease(hold, 99 + Hold.LEASE)).isCompletedWithValue(false);
        assertThat(ledger.lease(hold, 100 + Hold.LEASE)).isCompletedWithValue(true);
    }

    @Test
    void aProbeThatHasLostItsTurnCannotPassItOn() {
        Hold hold = hold(A, STOP, "rule", 100, 100_000);
        ledger.merge(hold.leased(200), 200);

        ledger.pass(hold.leased(100), 200);
        assertThat(ledger.hold(A)).isEqualTo(hold.leased(200));

        ledger.pass(hold.leased(200), 200);
        assertThat(ledger.hold(A)).isEqualTo(hold);
    }

    @Test
    void aSharedStoreCanShortenAHold() {
        Hold shorter = hold(A, WAIT, "rule", 100, 100);
        ledger.merge(hold(A, WAIT, "rule", 200, 200), 0);

        ledger.change(A, 0, old -> shorter);

        assertThat(ledger.holds()).containsExactly(shorter);
    }

    @Test
    void anAccountIsClearUnlessItOrTheAppHasSomething() {
        ledger.merge(hold(Scope.account("b"), WAIT, "rule", 100, 100), 0);
        assertThat(ledger.isClear("a")).isTrue();

        for (Scope scope : List.of(A, Scope.app())) {
            ledger.merge(hold(scope, WAIT, "rule", 100, 100), 0);
            assertThat(ledger.isClear("a")).isFalse();

            ledger.release(scope, 0);
            assertThat(ledger.isClear("a")).isTrue();
        }
    }

    @Test
    void theShortfallIsTheLatestAndOfEqualsTheFirst() {
        Charge[] charges = {oneIn("short", 10), oneIn("long", 20), oneIn("as long", 20)};
        take(100, charges);

        assertThat(take(100, charges)).contains(new Shortfall(1, 120, false));
    }

    @Test
    void aSharedStoresPeekedShortfallGetsItsTurn() {
        Charge paced = new Charge(A, CountType.USAGE, 1, 0, 0, 0, false, 0);
        Reading at93 = new Reading(0, 100, 7, 0, false, 3_600_000);
        ledger.settle(List.of(new Receipt(paced, false, 0, Outcome.COUNTED, at93)), 0);
        Shortfall peeked = ledger.take(List.of(paced), Mode.PEEK, 0).join().orElseThrow();

        assertThat(ledger.queued(peeked, List.of(paced), 0).until()).isEqualTo(100_000);
        assertThat(ledger.queued(peeked, List.of(paced), 0).until()).isEqualTo(200_000);
    }

    @Test
    void aCallThatOutlastsItsWindowIsCountedAgainWhenItEndsIfItWasSent() {
        Charge charge = oneIn("calls", 10);

        ledger.settle(List.of(new Receipt(charge, true, 100, Outcome.NOT_SENT, null)), 150);
        assertThat(ledger.counters()).isEmpty();

        ledger.settle(List.of(new Receipt(charge, true, 100, Outcome.UNCOUNTED, null)), 150);
        assertThat(ledger.read(List.of(charge), 150)).isCompletedWithValue(List.of(new Level(1, 1, 160)));
    }

    @Test
    void anAccountsCountIsDroppedAsSoonAsItsUsageIsLow() {
        Charge charge = new Charge(A, CountType.USAGE, 1, 0, 0, 0, false, 0);
        for (int percent : new int[] {10, 80, 10}) {
            Reading reading = new Reading(0, 100, 100 - percent, 0, false, 3_600_000);

            ledger.settle(List.of(new Receipt(charge, false, 100, Outcome.COUNTED, reading)), 100);

            assertThat(ledger.hasCounter(A.account(), A.bucket())).isEqualTo(percent == 80);
        }
    }

    @Test
    void tidyingDropsEachHoldAndCountAtExactlyItsTime() {
        ledger.merge(hold(A, STOP, "rule", 50, 120), 0);
        take(100, oneIn("short", 10), oneIn("long", 30));

        ledger.tidy(109);
        assertThat(ledger.counters()).hasSize(2);
        ledger.tidy(110);
        assertThat(ledger.counters()).containsExactly(A.bucket("long"));
        assertThat(ledger.holds()).hasSize(1);
        ledger.tidy(120);
        assertThat(ledger.holds()).isEmpty();
        ledger.tidy(130);
        assertThat(ledger.counters()).isEmpty();
    }

    @Test
    void callersSweepALargeLedgerOnlyOnceItHasDoubled() {
        holdAccounts(0, 1, 10);
        holdAccounts(1, 300, 20);
        holdAccounts(300, 301, 30);
        ledger.tidy(10);
        assertThat(ledger.holds()).hasSize(300);

        holdAccounts(301, 600, 30);
        ledger.tidy(20);
        assertThat(ledger.holds()).hasSize(599);

        holdAccounts(600, 601, 30);
        ledger.tidy(20);
        assertThat(ledger.holds()).hasSize(301);
    }

    private void holdAccounts(int from, int to, long until) {
        IntStream.range(from, to)
                .forEach(i -> ledger.merge(hold(Scope.account("n" + i), WAIT, "rule", until, until), 0));
    }
}
