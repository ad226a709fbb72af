package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/**
 * One run. Workers take jobs in the order in which they fall due. A call takes a random time to reach the server and
 * another to return, so calls overlap and overtake each other both ways.
 */
final class Simulation {
    /** Each leg is log-normal: one in a hundred takes over 400 ms. */
    private static final double MEDIAN_LEG_MILLIS = 100;

    private static final double SIGMA = 0.6;
    static final double MEAN_ROUND_TRIP_MILLIS = 2 * MEDIAN_LEG_MILLIS * Math.exp(SIGMA * SIGMA / 2);

    /** What a worker spends on putting a job back into the queue, so that holding a call back is not free. */
    private static final Duration DEFERRAL = Duration.ofMillis(10);

    private final Queue<Job> due = new ArrayDeque<>();
    private final List<Run.Done> done = new ArrayList<>();
    private final BitSet accepted = new BitSet();
    private final Instant start;
    private final Timeline timeline;
    private final Server server;
    private final Client client;
    private final Random network;
    private final long pollMillis;
    private int idleWorkers;
    private int finished;
    private long departures;
    private long refused;
    private long doubled;
    private long deferrals;

    Simulation(Workload workload, Scene scene, Contender contender, Random network) {
        this.network = network;
        start = scene.start;
        pollMillis = scene.poll.toMillis();
        timeline = new Timeline(start);
        server = scene.server.get();
        client = contender.client(scene, workload.instances(), timeline, network);
        idleWorkers = workload.workers();
    }

    /** Jobs that are still undone two weeks after thrice the ideal time count as lost. */
    Run run(List<Job> jobs, Duration ideal) {
        Instant horizon = start.plus(ideal.multipliedBy(3).plusDays(14));
        jobs.forEach(job -> timeline.after(job.dueAfter(), () -> due.add(job)));
        while (finished < jobs.size() && timeline.step(horizon)) {
            dispatch();
        }
        done.sort(Comparator.comparingLong(Run.Done::departure));
        Duration time = Duration.between(start, timeline.now());
        return new Run(jobs, done, refused, deferrals, client.wakeUps(), doubled, time, ideal);
    }

    private void dispatch() {
        while (idleWorkers > 0 && !due.isEmpty()) {
            idleWorkers--;
            Job job = due.remove();
            CompletableFuture<Optional<Instant>> attempt = client.attempt(job, () -> send(job));
            // Joining in an event lets a client's exception end the run, where a callback would swallow it.
            var _ = attempt.whenComplete((retryAt, failure) -> {
                boolean deferred = failure == null && retryAt.isPresent();
                timeline.after(deferred ? DEFERRAL : Duration.ZERO, () -> release(job, attempt.join()));
            });
        }
    }

    private void release(Job job, Optional<Instant> retryAt) {
        idleWorkers++;
        if (retryAt.isPresent()) {
            deferrals++;
            timeline.at(nextPoll(retryAt.get()), () -> due.add(job));
        } else {
            finished++;
        }
    }

    private Instant nextPoll(Instant from) {
        return pollMillis == 0 ? from : Instant.ofEpochMilli((from.toEpochMilli() / pollMillis + 1) * pollMillis);
    }

    private CompletableFuture<Response> send(Job job) {
        CompletableFuture<Response> answer = new CompletableFuture<>();
        Run.Done call = new Run.Done(job, departures++, Duration.between(start, timeline.now()));
        timeline.after(leg(), () -> {
            Response reply = server.answer(job.request(), timeline.now());
            if (reply.status() >= 400) {
                refused++;
            } else if (accepted.get(job.id())) {
                doubled++;
            } else {
                accepted.set(job.id());
                done.add(call);
            }
            timeline.after(leg(), () -> answer.complete(reply));
        });
        return answer;
    }

    private Duration leg() {
        return Duration.ofMillis(Math.round(MEDIAN_LEG_MILLIS * Math.exp(SIGMA * network.nextGaussian())));
    }
}
