package dev.respite;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.limit.Estimate;
import dev.respite.platform.Bucket;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tenants share the app-wide limits that have a window. */
class TenantsTest extends Scenario {
    private static final Budget DAILY =
            Budget.daily("app", 1_000, ZoneOffset.UTC).per(Bucket.ROUTE.appWide());
    private static final Budget SLIDING =
            Budget.sliding("app", 100, ofMinutes(1)).per(Bucket.ROUTE.appWide());
    private static final Instant MIDNIGHT = Instant.parse("2026-12-11T00:00:00Z");

    private static Call of(String tenant) {
        return ITEMS.account(tenant).tenant(tenant);
    }

    private JobQueue queue(GuardBuilder guard) {
        clock.set(MIDNIGHT);
        return new JobQueue(guard.build(), clock, call -> OK);
    }

    @Test
    void aBacklogLeavesAReserveThatItUsesItselfIfNobodyComes() {
        JobQueue queue = queue(guard(Platforms.HTTP).budget(DAILY)).add(of("big"), "big", 3_000);

        queue.runAll();

        assertThat(queue.doneFor("big", MIDNIGHT, ofMinutes(1))).isEqualTo(800);
        assertThat(queue.doneFor("big", MIDNIGHT, ofDays(1))).isEqualTo(1_000);
        assertThat(queue.doneFor("big", MIDNIGHT, ofDays(3))).isEqualTo(3_000);
        assertThat(queue.jobsDone())
                .isEqualTo(IntStream.range(0, 3_000).mapToObj(i -> "big" + i).toList());
    }

    @Test
    void smallTenantsGetTheReserveAndAllGoOnceTheirDemandHasBeenSeen() {
        JobQueue queue = queue(guard(Platforms.HTTP).budget(DAILY)).add(of("big"), "big", 5_000);
        for (int i = 0; i < 1_000; i++) {
            queue.add(
                    of("small" + i % 100).job("small" + i),
                    MIDNIGHT.plus(ofDays(i / 500)).plusSeconds(60));
        }

        queue.runAll();

        assertThat(queue.doneFor("small", MIDNIGHT, ofDays(1))).isEqualTo(200);
        assertThat(queue.doneFor("small", MIDNIGHT.plus(ofDays(1)), ofMinutes(2)))
                .isEqualTo(800);
        assertThat(queue.doneFor("", MIDNIGHT, ofDays(2))).isEqualTo(2_000);
    }

    @ParameterizedTest
    @CsvSource({"1, 500", "3, 750"})
    void aLaterBacklogGetsItsWeightsShareFromTheNextWindow(double weight, long share) {
        JobQueue queue =
                queue(guard(Platforms.HTTP).budget(DAILY).tenantWeights(id -> id.equals("later") ? weight : 1));
        queue.add(of("first"), "first", 4_000).runUntilThen(MIDNIGHT.plus(ofHours(12)));

        queue.add(of("later"), "later", 4_000).runAll();

        for (int day = 1; day <= 3; day++) {
            assertThat(queue.doneFor("later", MIDNIGHT.plus(ofDays(day)), ofDays(1)))
                    .as("day %d", day)
                    .isBetween(share - 25, share + 25);
            assertThat(queue.doneFor("", MIDNIGHT.plus(ofDays(day)), ofDays(1))).isGreaterThan(980);
        }
    }

    @Test
    void onASlidingLimitASmallTenantDoesNotWaitForABacklog() {
        JobQueue queue = queue(guard(Platforms.HTTP).budget(SLIDING)).add(of("big"), "big", 1_000);
        List<Instant> due = IntStream.range(0, 20)
                .mapToObj(i -> MIDNIGHT.plusSeconds(10 + 30L * i))
                .toList();
        due.forEach(at -> queue.add(of("small").job("small" + at), at));

        queue.runAll();

        assertThat(queue.done)
                .filteredOn(done -> done.call().tenant().equals("small"))
                .extracting(JobQueue.Done::at)
                .isEqualTo(due);
        assertThat(Duration.between(MIDNIGHT, clock.instant())).isLessThan(ofMinutes(12));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4, 20, 25, 40})
    void tenantsThatWaitInExecuteUseEveryPlaceOfASmallLimit(int tenants) {
        record Alarm(Instant at, CompletableFuture<Boolean> ring) {}
        Queue<Alarm> alarms = new PriorityQueue<>(Comparator.comparing(Alarm::at));
        Guard guard = guard(Platforms.HTTP)
                .budget(Budget.sliding("app", 5, ofSeconds(10)).per(Bucket.ROUTE.appWide()))
                .maxWait(ofSeconds(85))
                .timer(wait -> {
                    Alarm alarm = new Alarm(clock.instant().plus(wait), new CompletableFuture<>());
                    alarms.add(alarm);
                    return alarm.ring();
                })
                .build();

        List<CompletableFuture<Reply>> calls = IntStream.range(0, 200)
                .mapToObj(i -> guard.executeAsync(of("t" + i % tenants), () -> completedFuture(OK), Runnable::run))
                .toList();
        for (Alarm next = alarms.poll(); next != null; next = alarms.poll()) {
            clock.set(next.at());
            next.ring().complete(true);
        }

        assertThat(calls)
                .filteredOn(call -> call.state() == Future.State.SUCCESS)
                .hasSize(9 * 5);
    }

    @Test
    void aNewTenantsEstimateAllowsForTheOthersBacklogsAndIsAGuess() {
        JobQueue queue = queue(guard(Platforms.HTTP).budget(DAILY));
        Stream.of("a", "b", "c").forEach(tenant -> queue.add(of(tenant), tenant, 4_000));
        queue.runUntilThen(MIDNIGHT.plus(ofHours(1)));

        Estimate estimate = queue.guard().estimate(of("new"), 2_000);
        queue.add(of("new"), "new", 2_000).runAll();

        assertThat(estimate.guess()).isTrue();
        assertThat(queue.doneFor(
                        "new",
                        MIDNIGHT,
                        Duration.between(MIDNIGHT, estimate.through()).plus(ofDays(1))))
                .isEqualTo(2_000);
        assertThat(estimate.through()).isBefore(MIDNIGHT.plus(ofDays(10)));
    }

    @Test
    void beyondItsShareABacklogLeavesTheWorkersFree() {
        JobQueue queue = queue(guard(Platforms.HTTP).budget(DAILY)).add(of("big"), "big", 800);

        queue.runAll();

        assertThat(queue.doneFor("big", MIDNIGHT, ofSeconds(1))).isBetween(532L, 542L);
        assertThat(queue.doneFor("big", MIDNIGHT, ofSeconds(31))).isEqualTo(800);
    }

    @Test
    void anOperatorHoldsATenantOverAllItsAccountsAndSeesWhatItHasUsed() {
        Guard guard = guard(Platforms.HTTP).budget(DAILY).build();
        countAdmitted(guard, of("acme"), 3);
        countAdmitted(guard, of("acme").account("other"), 4);

        guard.hold(Scope.tenant("acme"), START.plusSeconds(60));

        assertThat(refuse(guard, of("acme").account("third"), OK).scope()).isEqualTo(Scope.tenant("acme"));
        assertThat(goes(guard, of("rival").account("other"))).isTrue();
        assertThat(guard.budgets(scope -> "acme".equals(scope.tenant())))
                .extracting(Allowance::used)
                .containsExactly(7L);
        assertThat(guard.budgets(of("acme"))).extracting(Allowance::used).containsExactly(8L, 7L);
        assertThat(guard.release(Scope.tenant("acme"))).isTrue();
        assertThat(goes(guard, of("acme"))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, -1, Double.NaN})
    void aWeightThatMakesNoSenseIsLoggedAndFailsNoCall(double weight) {
        Guard guard =
                guard(Platforms.HTTP).budget(DAILY).tenantWeights(id -> weight).build();

        try (Log log = new Log()) {
            assertThat(goes(guard, of("acme"))).isTrue();
            assertThat(log.lines()).singleElement().asString().contains("tenantWeights");
        }
    }
}
