package dev.respite;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.testkit.SettableClock;
import io.vavr.control.Either;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;

/** One worker and a queue of calls, each of which comes back at the time that its block gives. */
final class JobQueue {
    /** A call that the platform has accepted. */
    record Done(Call call, Instant at) {}

    private record Due(Instant at, long order, Call call) {}

    final List<Done> done = new ArrayList<>();
    int deferrals;

    /** Ends a run in which jobs wait for each other for ever. */
    int mostDeferrals = Integer.MAX_VALUE;

    /** The queue is looked at every so many milliseconds, so jobs come back late and in bunches. */
    long pollMillis = 1;

    private int sent;

    private final Queue<Due> queue =
            new PriorityQueue<>(Comparator.comparing(Due::at).thenComparingLong(Due::order));
    private final List<Guard> guards;
    private final SettableClock clock;
    private final Function<Call, Reply> platform;
    private long added;

    JobQueue(Guard guard, SettableClock clock, Function<Call, Reply> platform) {
        this(List.of(guard), clock, platform);
    }

    /** The guards take the attempts in turn. */
    JobQueue(List<Guard> guards, SettableClock clock, Function<Call, Reply> platform) {
        this.guards = guards;
        this.clock = clock;
        this.platform = platform;
    }

    /** Adds so many jobs, named by a prefix and a number from 0. */
    JobQueue add(Call call, String prefix, int jobs) {
        for (int i = 0; i < jobs; i++) {
            add(call.job(prefix + i), clock.instant());
        }
        return this;
    }

    void add(Call call, Instant due) {
        queue.add(new Due(due, added++, call));
    }

    /** Takes a tenant's jobs out of the queue, and gives up their turns. */
    void cancel(String tenant) {
        queue.removeIf(
                due -> due.call.tenant().equals(tenant) && guards.getFirst().cancel(due.call.job()));
    }

    /** Takes a job out of the queue, and gives up its turn. */
    void cancelJob(String job) {
        queue.removeIf(due -> due.call.job().equals(job) && guard().cancel(job));
    }

    Guard guard() {
        return guards.getFirst();
    }

    void runUntil(Instant end) {
        while (!queue.isEmpty() && queue.element().at.isBefore(end)) {
            if (deferrals > mostDeferrals) {
                throw new AssertionError("Put off " + deferrals + " times, with " + queue.size() + " jobs left");
            }
            Due next = queue.remove();
            clock.set(next.at.isAfter(clock.instant()) ? next.at : clock.instant());
            Either<Block, Reply> result = guards.get((deferrals + done.size()) % guards.size())
                    .attempt(next.call, () -> {
                        sent++;
                        return platform.apply(next.call);
                    });
            if (result.isLeft()) {
                deferrals++;
                long retryAt = result.getLeft().retryAt().toEpochMilli();
                add(next.call, Instant.ofEpochMilli(Math.ceilDiv(retryAt, pollMillis) * pollMillis));
            } else {
                done.add(new Done(next.call, clock.instant()));
            }
        }
    }

    void runUntilThen(Instant end) {
        runUntil(end);
        clock.set(end);
    }

    void runAll() {
        runUntil(Instant.MAX);
    }

    /** Runs so many jobs of each call to the end. A call takes the worker 10 ms. */
    static JobQueue drain(
            List<Guard> guards, SettableClock clock, List<Call> calls, int jobsEach, Function<Call, Reply> platform) {
        JobQueue queue = new JobQueue(guards, clock, call -> {
            Reply reply = platform.apply(call);
            clock.advance(Duration.ofMillis(10));
            return reply;
        });
        calls.forEach(call -> queue.add(call, call.account() + " ", jobsEach));
        queue.runAll();
        return queue;
    }

    /** How many calls were done in a span of time, for the tenants whose ids start so. */
    long doneFor(String tenantPrefix, Instant from, Duration span) {
        return done.stream()
                .filter(each -> each.call.tenant().startsWith(tenantPrefix))
                .filter(each -> !each.at.isBefore(from) && each.at.isBefore(from.plus(span)))
                .count();
    }

    int refused() {
        return sent - done.size();
    }

    double deferralsAJob() {
        return (double) deferrals / done.size();
    }

    List<String> jobsDone() {
        return done.stream().map(each -> each.call.job()).toList();
    }
}
