package dev.respite;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.respite.http.Call;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.Estimate;
import dev.respite.limit.Store;
import dev.respite.limit.WaitingLine;
import dev.respite.platform.Bucket;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.SimulatedLinkedIn;
import dev.respite.testkit.SimulatedX;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Held jobs book turns, keep them, and go in order. */
class TurnsTest extends Scenario {
    private static final Call ME =
            Call.of("GET", "https://api.x.com/2/users/me").account("a");

    private final Guard twoAMinute = limited(2).build();

    private GuardBuilder limited(int callsAMinute) {
        return guard(Platforms.HTTP).budget(Budget.sliding("calls", callsAMinute, ofMinutes(1)));
    }

    private static List<String> names(int jobs) {
        return IntStream.range(0, jobs).mapToObj(i -> "job" + i).toList();
    }

    private Instant turnOf(Guard guard, String job) {
        return refuse(guard, ITEMS.job(job), OK).retryAt();
    }

    enum Counted {
        REPORTED,
        SLIDING,
        DAILY
    }

    @ParameterizedTest
    @EnumSource
    void aBacklogOfAHundredWindowsIsDeferredOnceAndKeepsItsOrder(Counted limit) {
        SimulatedX x = new SimulatedX(clock).limit(15, ofMinutes(15));
        Duration window = limit == Counted.DAILY ? ofDays(1) : ofMinutes(15);
        Guard guard = switch (limit) {
            case REPORTED -> guard(Platforms.X).build();
            case SLIDING ->
                guard(Platforms.X).budget(Budget.sliding("own", 15, window)).build();
            case DAILY ->
                guard(Platforms.X)
                        .budget(Budget.daily("own", 15, ZoneOffset.UTC))
                        .build();
        };
        JobQueue queue = new JobQueue(guard, clock, call -> limit == Counted.REPORTED ? send(x, call) : OK);

        queue.add(ME, "job", 1_500).runAll();

        assertThat(queue.jobsDone()).isEqualTo(names(1_500));
        assertThat(queue.deferrals).isEqualTo(1_485);
        assertThat(x.refused()).isZero();
        assertThat(Duration.between(START, clock.instant())).isLessThan(window.multipliedBy(101));
        assertThat(guard.lines()).isEmpty();
    }

    @Test
    void aLineOfMoreWindowsThanItHasGroupsStillDefersEachJobOnce() {
        JobQueue queue = new JobQueue(twoAMinute, clock, call -> OK);

        queue.add(ITEMS, "job", 2_000).runAll();

        assertThat(queue.jobsDone()).isEqualTo(names(2_000));
        assertThat(queue.deferrals).isEqualTo(1_998);
    }

    @Test
    void aJobThatAsksAgainKeepsItsPlace() {
        countAdmitted(twoAMinute, ITEMS, 2);
        List<Instant> turns =
                names(9).stream().map(job -> turnOf(twoAMinute, job)).toList();
        advance(20);

        assertThat(names(9).stream().map(job -> turnOf(twoAMinute, job))).isEqualTo(turns);
        assertThat(turns).isSorted().doesNotHaveDuplicates();
        assertThat(twoAMinute.lines())
                .extracting(WaitingLine::length, WaitingLine::endsAt)
                .containsExactly(tuple(9L, turns.get(8)));
    }

    @Test
    void aNewcomerTakesNoBookedPlaceUntilThatHasLapsed() {
        countAdmitted(twoAMinute, ITEMS, 2);
        turnOf(twoAMinute, "late");
        turnOf(twoAMinute, "never returns");

        advance(61);
        assertThat(goes(twoAMinute, ITEMS)).isFalse();
        assertThat(goes(twoAMinute, ITEMS.job("late"))).isTrue();
        advance(15);
        assertThat(goes(twoAMinute, ITEMS)).isTrue();
    }

    @Test
    void aNewJobDoesNotOvertakeOneWhoseTurnHasComeWhileTheQueueIsBehind() {
        countAdmitted(twoAMinute, ITEMS, 2);
        Instant turn = turnOf(twoAMinute, "held");
        advance(90);

        assertThat(turnOf(twoAMinute, "new"))
                .isAfter(turn)
                .isEqualTo(clock.instant().plusMillis(1));
        assertThat(goes(twoAMinute, ITEMS.job("held"))).isTrue();
        advance(1);
        assertThat(goes(twoAMinute, ITEMS.job("new"))).isTrue();
    }

    @Test
    void aCancelledJobsPlaceIsFreeAtOnce() {
        countAdmitted(twoAMinute, ITEMS, 2);
        turnOf(twoAMinute, "kept");
        turnOf(twoAMinute, "cancelled");

        assertThat(twoAMinute.cancel("cancelled")).isTrue();
        assertThat(twoAMinute.cancel("cancelled")).isFalse();
        advance(60);

        assertThat(countAdmitted(twoAMinute, ITEMS, 9)).isEqualTo(1);
        assertThat(goes(twoAMinute, ITEMS.job("kept"))).isTrue();
    }

    @Test
    void aJobThatMovesUpIntoACancelledPlaceStaysAheadOfNewerOnes() {
        countAdmitted(twoAMinute, ITEMS, 2);
        names(3).forEach(job -> turnOf(twoAMinute, job));
        names(2).forEach(twoAMinute::cancel);

        Instant movedUp = turnOf(twoAMinute, "job2");
        assertThat(turnOf(twoAMinute, "newer")).isAfter(movedUp).isBefore(START.plusSeconds(70));
        clock.set(movedUp);

        assertThat(goes(twoAMinute, ITEMS.job("job2"))).isTrue();
    }

    @Test
    void aNewBlockMovesEveryTurnOnceAndKeepsTheirOrder() {
        JobQueue queue = new JobQueue(twoAMinute, clock, call -> OK).add(ITEMS, "job", 40);
        queue.runUntilThen(START.plusSeconds(90));

        twoAMinute.hold(Scope.account("a"), START.plusSeconds(400));
        queue.runAll();

        assertThat(queue.jobsDone()).isEqualTo(names(40));
        assertThat(queue.deferrals).isLessThanOrEqualTo(38 + 36);
        assertThat(queue.done.get(4).at()).isAfterOrEqualTo(START.plusSeconds(400));
    }

    @Test
    void aLoweredLimitMovesTheTurnsAndKeepsTheirOrder() {
        Store store = Store.inMemory();
        Guard[] guards = {
            limited(4).store(store).build(), limited(2).store(store).build()
        };
        JobQueue queue = new JobQueue(guards[1], clock, call -> OK);
        countAdmitted(guards[0], ITEMS, 4);
        names(40).forEach(job -> queue.add(ITEMS.job(job), turnOf(guards[0], job)));

        queue.runAll();

        assertThat(queue.jobsDone()).isEqualTo(names(40));
        assertThat(queue.deferrals).isLessThanOrEqualTo(40);
    }

    @Test
    void aRefusedJobComesBackAheadOfThoseHeldAfterIt() {
        Guard guard = guard(Platforms.HTTP).build();

        Instant refused = refuse(guard, ITEMS.job("refused"), retryAfter(60)).retryAt();

        assertThat(refused).isEqualTo(START.plusSeconds(60)).isBefore(turnOf(guard, "held"));
    }

    @Test
    void oneAccountsBacklogTakesNoPlaceFromAnotherInAnAppWideLimit() {
        Guard guard = limited(2)
                .budget(Budget.sliding("app", 5, ofMinutes(1)).per(Bucket.ROUTE.appWide()))
                .build();
        new JobQueue(guard, clock, call -> OK).add(ITEMS, "job", 100).runUntilThen(START.plusSeconds(10));

        assertThat(goes(guard, ITEMS.account("b"))).isTrue();
    }

    @Test
    void aJobThatIsHeldAtItsSecondCallKeepsItsTurnThroughItsFirst() {
        Guard guard = guard(Platforms.HTTP)
                .budget(Budget.sliding("all", 2, ofMinutes(1)).per(Bucket.EVERYTHING))
                .build();
        countAdmitted(guard, ITEMS, 2);
        Instant turn = turnOf(guard, "two calls");
        names(9).forEach(job -> turnOf(guard, job));
        clock.set(turn);

        assertThat(goes(guard, Call.of("GET", ITEMS.uri()).account("a").job("two calls")))
                .isTrue();
        assertThat(goes(guard, ITEMS.job("two calls"))).isTrue();
    }

    @Test
    void aCostlyCallGoesInItsTurnBesideASteadyLoad() {
        Guard guard = limited(20).build();
        JobQueue queue = new JobQueue(guard, clock, call -> OK);
        for (int i = 0; i < 200; i++) {
            queue.add(ITEMS, START.plusSeconds(4L * i));
        }
        queue.add(ITEMS.cost(8).job("costly"), START.plusSeconds(200));

        queue.runAll();

        assertThat(queue.done)
                .filteredOn(done -> done.call().job().equals("costly"))
                .singleElement()
                .extracting(JobQueue.Done::at)
                .matches(at -> at.isBefore(START.plusSeconds(260)));
    }

    @Test
    void callsWithNoJobBookNothingAndComeBackInTheOrderInWhichTheyWereHeld() {
        countAdmitted(twoAMinute, ITEMS, 2);

        List<Block> blocks = IntStream.range(0, 5_000)
                .mapToObj(i -> refuse(twoAMinute, ITEMS, OK))
                .toList();

        assertThat(blocks)
                .extracting(Block::retryAt)
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(at -> at.isBefore(START.plusSeconds(62)));
        assertThat(twoAMinute.lines()).isEmpty();
    }

    @Test
    void aBacklogBehindAnUnstatedDailyLimitIsSpreadOnceAWholeDayHasBeenSeen() {
        SimulatedLinkedIn linkedIn = new SimulatedLinkedIn(clock).memberDailyLimit(10);
        JobQueue queue = new JobQueue(guard(Platforms.LINKEDIN).build(), clock, call -> send(linkedIn, call));

        queue.add(Call.of("GET", "https://api.linkedin.com/v2/userinfo").account("a"), "job", 300)
                .runAll();

        assertThat(queue.jobsDone()).isEqualTo(names(300));
        assertThat(queue.deferrals).isEqualTo(290 + 280);
        assertThat(linkedIn.refused()).isEqualTo(2);
    }

    @Test
    void aFewJobsFindAnUnstatedDailyLimitBeforeTheRestComeBack() {
        SimulatedLinkedIn linkedIn = new SimulatedLinkedIn(clock).memberDailyLimit(10);
        Guard guard = guard(Platforms.LINKEDIN).build();
        Call call = Call.of("GET", "https://api.linkedin.com/v2/userinfo").account("a");
        Instant midnight = Instant.parse("2026-12-11T00:00:00Z");

        List<Instant> turns = names(300).stream()
                .map(job -> guard.attempt(call.job(job), () -> send(linkedIn, call)))
                .filter(result -> result.isLeft())
                .map(result -> result.getLeft().retryAt())
                .toList();

        assertThat(turns).isSorted().allMatch(turn -> turn.isBefore(midnight.plusSeconds(40)));
        assertThat(turns)
                .filteredOn(turn -> turn.isBefore(midnight.plusSeconds(20)))
                .hasSizeBetween(11, 40);
    }

    @Test
    void anEstimateAllowsForTheLineAndSaysWhetherItIsAGuess() {
        Guard youTube = guard(Platforms.YOUTUBE).budget("units", 10_000).build();
        Call rate = Call.of("POST", "https://www.googleapis.com/youtube/v3/videos/rate");
        countAdmitted(twoAMinute, ITEMS, 2);
        Instant third = twoAMinute.estimate(ITEMS, 3).through();
        turnOf(twoAMinute, "one");
        turnOf(twoAMinute, "two");

        assertThat(twoAMinute.estimate(ITEMS, 1)).isEqualTo(new Estimate(third, false));
        assertThat(turnOf(twoAMinute, "three")).isEqualTo(third);
        assertThat(youTube.estimate(rate, 200)).isEqualTo(new Estimate(START, false));
        assertThat(youTube.estimate(rate, 401).through()).isEqualTo("2026-12-12T08:00:00Z");
        assertThat(guard(Platforms.YOUTUBE).build().estimate(rate, 401)).isEqualTo(new Estimate(START, true));
        assertThat(youTube.budgets(rate)).extracting(Allowance::used).containsExactly(0L);
    }

    @Test
    void aCheckTellsAJobItsTurnAndBooksNothing() {
        countAdmitted(twoAMinute, ITEMS, 2);
        names(6).forEach(job -> turnOf(twoAMinute, job));

        Instant told = twoAMinute.check(ITEMS.job("asks")).orElseThrow().retryAt();

        assertThat(told).isAfter(START.plus(ofMinutes(4))).isEqualTo(turnOf(twoAMinute, "books"));
    }

    @Test
    void aCallWhoseTurnIsOverAYearAwayIsHeldWithoutOne() {
        Guard guard = guard(Platforms.HTTP)
                .budget(Budget.daily("day", 1, ZoneOffset.UTC))
                .build();

        assertThat(names(400).stream().filter(job -> goes(guard, ITEMS.job(job))))
                .hasSize(1);
        assertThat(guard.lines()).extracting(WaitingLine::length).containsExactly(366L);
    }

    @Test
    void aBatchJobMaySleepThroughAStopWhoseEndIsKnownButNotThroughAGuess() throws Exception {
        Call list = Call.of("GET", "https://www.googleapis.com/youtube/v3/videos");
        Guard youTube = guard(Platforms.YOUTUBE)
                .maxWait(ofDays(1))
                .waitThroughStops(true)
                .build();
        Guard meta =
                guard(Platforms.META).maxWait(ofDays(1)).waitThroughStops(true).build();

        assertThat(youTube.execute(
                        list, new Script(reply(403, "{'error':{'errors':[{'reason':'quotaExceeded'}]}}"), OK)))
                .isSameAs(OK);
        assertThatThrownBy(() -> meta.execute(FEED, new Script(metaError(4), OK)))
                .isInstanceOf(BlockedException.class);
        assertThat(waits).containsExactly(ofHours(17));
    }
}
