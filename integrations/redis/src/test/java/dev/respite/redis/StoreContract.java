package dev.respite.redis;

import static dev.respite.redis.Fixtures.HOUR;
import static dev.respite.redis.Fixtures.MINUTE;
import static dev.respite.redis.Fixtures.START;
import static dev.respite.redis.Fixtures.await;
import static dev.respite.redis.Fixtures.daily;
import static dev.respite.redis.Fixtures.eventually;
import static dev.respite.redis.Fixtures.receipt;
import static dev.respite.redis.Fixtures.reported;
import static dev.respite.redis.Fixtures.sliding;
import static dev.respite.redis.Fixtures.stop;
import static dev.respite.redis.Fixtures.take;
import static dev.respite.redis.Fixtures.used;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.internal.rules.CountType;
import dev.respite.internal.rules.Reading;
import dev.respite.limit.Charge;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.limit.Ledger.Mode;
import dev.respite.limit.Ledger.Shortfall;
import dev.respite.limit.MemoryLedger;
import dev.respite.limit.Store;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import dev.respite.testkit.SettableClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store does. Each test has two instances of one app. */
@Timeout(90)
abstract class StoreContract {
    private static final Scope APP = Scope.app();

    final SettableClock clock = SettableClock.at(START);
    final String app = UUID.randomUUID().toString();
    long now = clock.millis();
    Ledger one;
    Ledger other;

    /** The store as one more instance sees it. */
    abstract Store instance();

    @BeforeEach
    void open() {
        one = instance().open(app, clock);
        other = instance().open(app, clock);
    }

    void advance(long millis) {
        clock.advance(Duration.ofMillis(millis));
        now = clock.millis();
    }

    private void bothHave(Scope scope, Hold hold) {
        eventually(() ->
                assertThat(Arrays.asList(one.hold(scope), other.hold(scope))).containsExactly(hold, hold));
    }

    private Hold lapsed() {
        Hold hold = stop(APP, now + MINUTE);
        one.merge(hold, now);
        bothHave(APP, hold);
        advance(MINUTE);
        return hold;
    }

    @Test
    void aHoldIsKnownHereAtOnceAndThenToEveryWatcher() {
        List<Hold> seen = new CopyOnWriteArrayList<>();
        other.watch((before, after, time) -> seen.add(after));
        Hold hold = stop(APP, now + MINUTE);

        one.merge(hold, now);

        assertThat(one.hold(APP)).isEqualTo(hold);
        eventually(() -> assertThat(seen).containsExactly(hold));
    }

    @Test
    void anInstanceThatStartsHasTheHoldsOfItsOwnAppAndAccountIdsStayText() {
        List<Hold> holds = Stream.of("", "app", "a:b", "a b\r\n", "{x}*", "%3A", "zoë 🙂", "epoch")
                .map(id -> stop(new Scope(id, "GET /2/tweets/:id"), now + HOUR))
                .toList();
        holds.forEach(hold -> one.merge(hold, now));
        await(() -> other.holds().size() == holds.size());

        assertThat(instance().open(app, clock).holds()).containsExactlyInAnyOrderElementsOf(holds);
        assertThat(instance().open(app + "}:", clock).isClear("")).isTrue();
    }

    @Test
    void holdsThatCrossEndAsTheLongestAndStrictest() {
        one.merge(new Hold(APP, Kind.WAIT, "long", Basis.STATED, now + HOUR, 0, now + HOUR, 0), now);
        other.merge(stop(APP, now + MINUTE), now);

        bothHave(APP, new Hold(APP, Kind.STOP, "long", Basis.STATED, now + HOUR, 0, now + 2 * HOUR, 0));
    }

    @Test
    void aReleaseReachesAllAndTheSameBlockCanStartAgain() {
        Hold hold = stop(APP, now + HOUR);
        one.merge(hold, now);
        bothHave(APP, hold);

        other.release(APP, now);
        bothHave(APP, null);

        one.merge(hold, now);
        bothHave(APP, hold);

        one.release(APP, now);
        one.merge(stop(APP, now + MINUTE), now);
        bothHave(APP, stop(APP, now + MINUTE));
    }

    @Test
    void oneCallerOfManyBecomesTheProbeAndItsSuccessClearsTheHold() {
        Hold hold = lapsed();

        var leases = IntStream.range(0, 20)
                .mapToObj(i -> (i % 2 == 0 ? one : other).lease(hold, now))
                .toList();

        assertThat(leases.stream().filter(CompletableFuture::join)).hasSize(1);
        bothHave(APP, hold.leased(now));
        one.clear(hold.leased(now), now);
        bothHave(APP, null);
    }

    @Test
    void theTurnMovesOnWhenTheProbePassesOrItsLeaseEnds() {
        Hold hold = lapsed();
        assertThat(one.lease(hold, now).join()).isTrue();
        one.pass(hold.leased(now), now);
        await(() -> other.lease(hold, now).join());
        Hold overdue = hold.leased(now);

        advance(Hold.LEASE - 1);
        assertThat(one.lease(hold, now).join()).isFalse();
        advance(1);
        assertThat(one.lease(hold, now).join()).isTrue();

        other.pass(overdue, now);
        assertThat(other.lease(hold, now).join()).isFalse();
    }

    @Test
    void aProbeDoesNotClearAHoldThatWasExtendedMeanwhile() {
        Hold hold = lapsed();
        assertThat(one.lease(hold, now).join()).isTrue();

        other.merge(stop(APP, now + HOUR), now);
        one.clear(hold.leased(now), now);

        bothHave(APP, stop(APP, now + HOUR));
    }

    @Test
    void instancesThatRaceSpendExactlyTheWholeBudget() {
        List<Charge> charges = List.of(sliding(1, 50), daily(3, 1000, now));

        var takes = IntStream.range(0, 200)
                .parallel()
                .mapToObj(i -> (i % 2 == 0 ? one : other).take(charges, Mode.TAKE, now))
                .toList();

        assertThat(takes.stream().filter(take -> take.join().isEmpty())).hasSize(50);
        assertThat(used(other, now, charges.get(1))).isEqualTo(150);
    }

    @Test
    void aSlidingEntryRunsFromTheReplyAndARefundComesBeforeTheNextTake() {
        Charge charge = sliding(1, 1);
        for (int i = 0; i < 50; i++) {
            assertThat(take(one, now, charge)).isTrue();
            one.settle(List.of(new Receipt(charge, true, now, Outcome.NOT_SENT, null)), now);
        }
        long sentAt = now;
        assertThat(take(one, now, charge)).isTrue();
        advance(5_000);
        one.settle(List.of(new Receipt(charge, true, sentAt, Outcome.COUNTED, null)), now);

        eventually(() -> assertThat(other.take(List.of(charge), Mode.PEEK, now).join())
                .contains(new Shortfall(0, now + MINUTE, false)));
        advance(MINUTE);
        assertThat(take(other, now, charge)).isTrue();
    }

    @Test
    void aDailyCountStartsAgainAtMidnight() {
        Charge all = daily(100, 100, now);
        assertThat(take(one, now, all)).isTrue();
        assertThat(other.take(List.of(all), Mode.TAKE, now).join()).contains(new Shortfall(0, all.resetAt(), false));

        advance(all.resetAt() - now);

        assertThat(take(other, now, daily(100, 100, now))).isTrue();
    }

    @Test
    void callsInFlightAnywhereCountAgainstAReportedWindow() {
        one.settle(receipt(10, 2, now + HOUR, now), now);
        assertThat(take(one, now, reported(1))).isTrue();
        assertThat(take(other, now, reported(1))).isTrue();

        assertThat(other.take(List.of(reported(1)), Mode.TAKE, now).join())
                .contains(new Shortfall(0, now + 1000, true));
    }

    /** Every answer must equal that of the reference, for any sequence of steps. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void randomStepsGiveTheAnswersOfTheMemoryLedger(long seed) {
        record Flight(List<Charge> charges, long sentAt) {}
        Random random = new Random(seed);
        Ledger reference = new MemoryLedger(clock);
        List<Flight> flights = new ArrayList<>();
        Set<Object> outcomes = new HashSet<>();
        for (int step = 0; step < 1500; step++) {
            advance(random.nextInt(100) == 0 ? 5 * HOUR : random.nextInt(20) == 0 ? 25_000 : random.nextInt(3) * 700L);
            reference.tidy(now);
            one.tidy(now);
            List<Charge> charges = randomCharges(random);
            if (flights.size() > random.nextInt(8)) {
                Flight flight = flights.remove(random.nextInt(flights.size()));
                List<Receipt> receipts = flight.charges().stream()
                        .map(charge -> randomReceipt(random, charge, flight.sentAt()))
                        .toList();
                reference.settle(receipts, now);
                one.settle(receipts, now);
            } else {
                Mode mode = random.nextInt(4) > 0
                        ? Mode.TAKE
                        : List.of(Mode.values()).get(random.nextInt(3));
                Optional<Shortfall> expected =
                        reference.take(charges, mode, now).join();
                assertThat(one.take(charges, mode, now).join())
                        .as("step %d: %s %s", step, mode, charges)
                        .isEqualTo(expected);
                expected.ifPresent(
                        found -> outcomes.add(List.of(charges.get(found.index()).type(), found.awaitsReply())));
                if (expected.isEmpty() && mode != Mode.PEEK) {
                    flights.add(new Flight(charges, now));
                }
            }
            assertThat(one.read(charges, now).join())
                    .as("step %d: %s", step, charges)
                    .isEqualTo(reference.read(charges, now).join());
        }
        assertThat(outcomes).as("the kinds of shortfall met").hasSizeGreaterThanOrEqualTo(5);
    }

    private List<Charge> randomCharges(Random random) {
        int reserve = random.nextInt(4) == 0 ? 25 : 0;
        Charge usage = new Charge(new Scope(null, "usage *"), CountType.USAGE, 1, 0, 0, 0, false, 0);
        List<Charge> charges = new ArrayList<>();
        for (Charge c : List.of(
                sliding(random.nextInt(4), 12),
                daily(random.nextInt(9), 150, now),
                reported(random.nextInt(3)),
                usage)) {
            if (random.nextBoolean()) {
                charges.add(new Charge(
                        c.counter(), c.type(), c.cost(), c.limit(), c.period(), c.resetAt(), reserve > 0, reserve));
            }
        }
        Collections.shuffle(charges, random);
        return charges;
    }

    private Receipt randomReceipt(Random random, Charge charge, long sentAt) {
        Outcome outcome = List.of(Outcome.values()).get(random.nextInt(3));
        Reading reading = null;
        if (outcome != Outcome.NOT_SENT && charge.type() == CountType.USAGE) {
            reading = new Reading(0, 100, random.nextInt(40), 0, false, 2 * MINUTE);
        } else if (outcome != Outcome.NOT_SENT && charge.type() == CountType.REPORTED && random.nextInt(4) > 0) {
            long resetAt = (sentAt / 20_000 + 1) * 20_000 + random.nextInt(3) * 500L;
            reading = new Reading(
                    0,
                    random.nextInt(2) * 8L,
                    random.nextInt(10),
                    resetAt,
                    random.nextBoolean(),
                    random.nextInt(2) * 20_000L);
        }
        // A call that left before its window was known took nothing from it.
        boolean taken = reading == null || random.nextInt(5) > 0;
        return new Receipt(charge, taken, sentAt, outcome, reading);
    }
}
