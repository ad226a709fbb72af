package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import dev.respite.testkit.SettableClock;
import dev.respite.testkit.SimulatedPlatform;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/**
 * One run, as discrete events on one thread. Workers take jobs in the order in which they fall due. A call takes a
 * random time to reach the server and another to return, so calls overlap and overtake each other both ways. Times are
 * epoch milliseconds.
 */
final class Simulation {
    static final int WORKERS = 32;

    /** Each leg is log-normal: one in a hundred takes over 400 ms. */
    private static final double MEDIAN_LEG = 100;

    private static final double SIGMA = 0.6;
    static final double MEAN_ROUND_TRIP = 2 * MEDIAN_LEG * Math.exp(SIGMA * SIGMA / 2);

    /** What a worker spends on putting a job back into the queue, so that holding a call back is not free. */
    private static final long DEFERRAL = 10;

    /** Jobs that are still undone by then count as lost. */
    private static final Duration HORIZON = Duration.ofDays(14);

    private record Event(long at, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return at == other.at ? Long.compare(order, other.order) : Long.compare(at, other.at);
        }
    }

    private final Queue<Event> events = new PriorityQueue<>();
    private final Queue<Job> due = new ArrayDeque<>();
    private final SettableClock clock;
    private final SimulatedPlatform server;
    private final Client client;
    private final Refusals refusals;
    private final Random random;
    private int idleWorkers = WORKERS;
    private long now;
    private long scheduled;
    private long deferrals;

    Simulation(Workload workload, Backlog backlog, Contender contender, Random random) {
        this.random = random;
        now = backlog.start.toEpochMilli();
        clock = SettableClock.at(backlog.start);
        server = workload.simulator(clock, backlog.accounts);
        client = contender.client(workload, backlog.accounts, clock, random);
        refusals = new Refusals(contender == Contender.GUARD_WITH_QUOTA);
    }

    Run run(List<Job> jobs) {
        long start = now;
        due.addAll(jobs);
        dispatch();
        while (!events.isEmpty() && now - start < HORIZON.toMillis()) {
            Event event = events.remove();
            now = event.at;
            clock.set(Instant.ofEpochMilli(now));
            event.action.run();
            dispatch();
        }
        long lost = jobs.stream()
                .filter(job -> server.timesAccepted(job.body()) == 0)
                .count();
        return new Run(
                server.refused(),
                refusals.repeated(),
                refusals.inFlight(),
                refusals.foreseeable(),
                deferrals,
                now - start,
                lost,
                server.duplicates());
    }

    private void dispatch() {
        while (idleWorkers > 0 && !due.isEmpty()) {
            idleWorkers--;
            Job job = due.remove();
            CompletableFuture<Optional<Instant>> attempt = client.attempt(job, () -> send(job));
            // Joining in an event lets a client's exception end the run, where a callback would swallow it.
            var unused = attempt.whenComplete((retryAt, failure) -> {
                boolean deferred = failure == null && retryAt.isPresent();
                schedule(deferred ? now + DEFERRAL : now, () -> release(job, attempt.join()));
            });
        }
    }

    private void release(Job job, Optional<Instant> retryAt) {
        idleWorkers++;
        if (retryAt.isPresent()) {
            deferrals++;
            schedule(Math.max(now, retryAt.get().toEpochMilli()), () -> due.add(job));
        }
    }

    private CompletableFuture<Response> send(Job job) {
        CompletableFuture<Response> answer = new CompletableFuture<>();
        long sentAt = now;
        schedule(now + leg(), () -> {
            Response reply = server.send(job.method(), job.uri(), job.account(), job.body());
            long returnsAt = now + leg();
            refusals.record(job, reply, sentAt, returnsAt);
            schedule(returnsAt, () -> answer.complete(reply));
        });
        return answer;
    }

    private long leg() {
        return Math.round(MEDIAN_LEG * Math.exp(SIGMA * random.nextGaussian()));
    }

    private void schedule(long at, Runnable action) {
        events.add(new Event(at, scheduled++, action));
    }
}
