package dev.respite;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.respite.http.Call;
import dev.respite.platform.Bucket;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random backlogs, of many tenants and behind several limits at once, get through with little waste. */
class BacklogPropertiesTest extends Scenario {
    private static final int WINDOWS = 20;

    static IntStream seeds() {
        return IntStream.range(0, 200);
    }

    private static int oneOf(SplittableRandom random, int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Duration anyWindow(SplittableRandom random) {
        return random.nextBoolean() ? ofDays(1) : ofSeconds(oneOf(random, 1, 60, 3_600));
    }

    private static Budget budget(int limit, Duration window) {
        return window.equals(ofDays(1)) ? Budget.daily("main", limit, UTC) : Budget.sliding("main", limit, window);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noJobsWaitForEachOtherAndFewPlacesGoUnused(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int limit = oneOf(random, 2, 5, 17, 50);
        Duration window = anyWindow(random);
        int tenants = oneOf(random, 0, 1, 2, 10, 40, 150);
        int dearest = limit > 5 ? oneOf(random, 1, 4) : 1;
        boolean tenantByTenant = random.nextBoolean();
        boolean halfFromOne = random.nextBoolean();
        Duration arrivals = window.multipliedBy(oneOf(random, 0, 4, 8));
        GuardBuilder guard = guard(Platforms.HTTP)
                .tenantWeights(tenant -> seed % 2 == 0 ? 1 : 1 + Math.floorMod(tenant.hashCode(), 4))
                .budget(budget(limit, window).per(Bucket.EVERYTHING.appWide()));
        // These two are wider than the app's limit, but each gives the jobs another line to wait in.
        if (random.nextBoolean()) {
            guard.budget(Budget.sliding("route", limit, window.dividedBy(2)).per(Bucket.ROUTE));
        }
        if (random.nextBoolean()) {
            guard.budget(Budget.sliding("account", limit, window.multipliedBy(4).dividedBy(5))
                    .per(Bucket.EVERYTHING));
        }
        JobQueue queue = new JobQueue(guard.build(), clock, _ -> OK);
        int jobs = limit * WINDOWS * 2 / (1 + dearest);
        long units = 0;
        for (int i = 0; i < jobs; i++) {
            int tenant = tenantByTenant ? i * tenants / jobs : random.nextInt(Math.max(1, tenants));
            String owner = halfFromOne && i % 2 == 0 ? "heavy" : "t" + tenant;
            int cost = 1 + random.nextInt(dearest);
            Call call = ITEMS.account(owner).job("job" + i).cost(cost);
            queue.add(
                    tenants == 0 ? call : call.tenant(owner),
                    START.plus(arrivals.multipliedBy(i).dividedBy(jobs)));
            units += cost;
        }
        queue.pollMillis = oneOf(random, 1, 50);
        queue.mostDeferrals = 5 * jobs;

        queue.runAll();

        assertThat(queue.done).hasSize(jobs);
        assertThat(Duration.between(START, clock.instant()))
                .isLessThan(window.multipliedBy(units * 13).dividedBy(limit * 10L));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anEstimateComesTrueAfterCancellations(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int limit = random.nextInt(1, 10);
        Guard guard = guard(Platforms.HTTP)
                .budget(budget(limit, random.nextBoolean() ? ofDays(1) : ofMinutes(15)))
                .budget(Budget.sliding("wide", 1_000, ofMinutes(1)))
                .build();
        int waiting = limit * random.nextInt(2, WINDOWS);
        JobQueue queue = new JobQueue(guard, clock, _ -> OK).add(ITEMS, "old", waiting);
        queue.runUntil(START.plusMillis(1));
        int firstCancelled = random.nextInt(waiting);
        IntStream.range(firstCancelled, firstCancelled + random.nextInt(waiting))
                .forEach(i -> queue.cancelJob("old" + i));
        int more = random.nextInt(1, 8 * limit);

        Instant estimate = guard.estimate(ITEMS, more).through();
        queue.add(ITEMS, "new", more).runAll();

        assertThat(queue.done)
                .filteredOn(done -> done.call().job().startsWith("new"))
                .last()
                .satisfies(done -> assertThat(done.at()).isCloseTo(estimate, within(1, ChronoUnit.MINUTES)));
    }
}
