package dev.respite.benchmarks.workloads;

import dev.respite.GuardBuilder;
import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The server and the jobs of one run, as a workload sets them up. The seed decides the jobs and the time of day. */
final class Scene {
    private static final Instant FIRST_DAY = Instant.parse("2026-05-12T00:00:00Z");

    /** What this counts, such as accounts or windows of backlog, is up to the workload. */
    final int size;

    final Random random;
    final Instant start;

    Platform platform = Platforms.HTTP;
    Supplier<Server> server = SilentServer::new;

    /** The quotas that the app's owner could look up and state, if there are any. */
    @Nullable
    Consumer<GuardBuilder> quotas;

    /** How long a guard may keep a worker waiting. With no time, it decides as {@code attempt} does. */
    Duration maxWait = Duration.ZERO;

    /** The queue looks for deferred jobs this often. With no time, each comes back the moment that it is due. */
    Duration poll = Duration.ZERO;

    boolean namesJobs = true;

    private final List<List<Job>> batches = new ArrayList<>();

    Scene(int size, Random random) {
        this.size = size;
        this.random = random;
        this.start = FIRST_DAY.plusMillis(random.nextLong(Duration.ofDays(1).toMillis()));
    }

    /** Adds a batch of jobs that is due at the start. */
    void add(int jobs, Request request) {
        add(Duration.ZERO, jobs, request);
    }

    void add(Duration dueAfter, int jobs, Request request) {
        batches.add(Collections.nCopies(jobs, new Job(0, batches.size(), dueAfter, request)));
    }

    /** Of {@link #size} accounts, gives one in {@code oneIn} from {@code least} to {@code most} jobs. */
    void addForAccounts(int oneIn, int least, int most, String line, Limit.Draw... draws) {
        for (int account = 0; account < size; account += oneIn) {
            add(random.nextInt(least, most + 1), Request.of(line, account, draws));
        }
    }

    /** Batches that are due together come in random order, each in one piece, so that many workers meet one limit. */
    List<Job> queue() {
        Collections.shuffle(batches, random);
        List<Job> jobs = new ArrayList<>();
        batches.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Job::dueAfter))
                .forEachOrdered(job -> jobs.add(new Job(jobs.size(), job.batch(), job.dueAfter(), job.request())));
        return jobs;
    }
}
