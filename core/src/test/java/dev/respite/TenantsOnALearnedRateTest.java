package dev.respite;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tenants take turns at an app-wide rate that only bare 429s show. */
class TenantsOnALearnedRateTest extends Scenario {
    private static Call of(String tenant) {
        return ITEMS.account(tenant).tenant(tenant);
    }

    private Reply twoASecond(Deque<Instant> freedAt) {
        freedAt.removeIf(at -> !at.isAfter(clock.instant()));
        return freedAt.size() < 10
                        && freedAt.add((freedAt.isEmpty() ? clock.instant() : freedAt.getLast()).plusMillis(500))
                ? OK
                : reply(429, "");
    }

    /** A server that takes two calls a second from the whole app, and says only 429. The guards share rows. */
    private JobQueue onABareLimit(ManualRows rows, double laterWeight) {
        List<Guard> guards = Stream.of(rows, rows.otherLink())
                .map(link -> guard(Platforms.HTTP)
                        .store(link.store())
                        .tenantWeights(id -> id.equals("later") ? laterWeight : 1)
                        .build())
                .toList();
        Deque<Instant> freedAt = new ArrayDeque<>();
        JobQueue queue = new JobQueue(guards, clock, _ -> twoASecond(freedAt));
        IntStream.range(0, 100).forEach(i -> queue.add(of("first").account("first" + i), "first" + i + "-", 8));
        return queue;
    }

    @Test
    void aSmallTenantDoesNotWaitForABacklog() {
        JobQueue queue = onABareLimit(new ManualRows(), 1);
        queue.runUntilThen(START.plusSeconds(100));

        queue.add(of("small"), "small", 2).runUntil(START.plusSeconds(105));

        assertThat(queue.doneFor("small", START, ofMinutes(2))).isEqualTo(2);
        assertThat(queue.doneFor("first", START, ofMinutes(2))).isLessThan(400);
    }

    /** A second backlog, whose jobs are numbered from 0 and spread over 20 accounts. */
    private JobQueue twoBacklogsOnABareLimit() {
        JobQueue queue = onABareLimit(new ManualRows(), 1);
        queue.runUntilThen(START.plusSeconds(60));
        IntStream.range(0, 600)
                .forEach(i -> queue.add(of("later").account("later" + i % 20).job("" + i), clock.instant()));
        queue.runUntilThen(START.plusSeconds(120));
        return queue;
    }

    /** The most later jobs of the second backlog that went before any one of them. */
    private static int furthestOvertaken(JobQueue queue) {
        List<Integer> order = queue.jobsDone().stream()
                .filter(job -> !job.startsWith("first"))
                .map(Integer::valueOf)
                .toList();
        assertThat(order).hasSize(600);
        return IntStream.range(0, order.size())
                .map(place -> place - order.get(place))
                .max()
                .orElseThrow();
    }

    @Test
    void aTenantDoesNotWaitBehindJobsThatItHasCancelled() {
        JobQueue queue = twoBacklogsOnABareLimit();
        queue.cancel("later");
        queue.runUntilThen(START.plusSeconds(240));

        queue.add(of("later"), "after", 1).runUntil(START.plusSeconds(245));

        assertThat(queue.jobsDone()).contains("after0");
    }

    @Test
    void aRefusedJobDoesNotGoToTheBack() {
        Deque<Instant> freedAt = new ArrayDeque<>();
        JobQueue queue = new JobQueue(guard(Platforms.HTTP).build(), clock, _ -> twoASecond(freedAt));
        IntStream.range(0, 2000)
                .forEach(i -> queue.add(of("big").account("big" + i % 40).job("" + i), START));

        queue.runAll();

        // The first hundred are refused before the rate is known to be the app's.
        List<Integer> order = queue.jobsDone().stream()
                .map(Integer::valueOf)
                .filter(job -> job >= 100)
                .toList();
        assertThat(IntStream.range(0, 1900)
                        .map(place -> place + 100 - order.get(place))
                        .max()
                        .orElseThrow())
                .isLessThan(100);
    }

    @Test
    void aHeldTenantKeepsItsOrder() {
        JobQueue queue = twoBacklogsOnABareLimit();

        queue.guard().hold(Scope.tenant("later"), START.plusSeconds(240));
        queue.runAll();

        assertThat(furthestOvertaken(queue)).isLessThan(100);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 50", "3, 1, 75", "1, 3, 25"})
    void backlogsShareByWeightAndCost(double weight, int cost, int percent) {
        JobQueue queue = onABareLimit(new ManualRows(), weight);
        queue.runUntilThen(START.plusSeconds(100));

        IntStream.range(0, 100)
                .forEach(i -> queue.add(of("later").account("later" + i).cost(cost), "later" + i + "-", 4));
        queue.runUntil(START.plusSeconds(220));

        Instant from = START.plusSeconds(100);
        assertThat(100 * queue.doneFor("later", from, ofMinutes(2)) / queue.doneFor("", from, ofMinutes(2)))
                .isBetween(percent - 3L, percent + 3L);
    }
}
