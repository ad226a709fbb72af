package dev.respite.examples.queue;

import static dev.respite.testkit.SimulatedHttp.Signal.RATE_LIMIT_TRIO;

import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.task.SchedulableInstance;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import dev.respite.examples.Text;
import dev.respite.queues.JobData;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Request;
import dev.respite.testkit.Response;
import dev.respite.testkit.SimulatedHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** Plays the API and the operator for two {@link Instance}s: schedules the posts, kills an instance, and counts. */
@Command(name = "queue", description = "Runs db-scheduler on two instances, with tenants and a kill midway.")
public final class QueueDemo implements Callable<Integer> {
    private static final int LIMIT = 24;
    private static final Duration WINDOW = Duration.ofSeconds(6);
    private static final int LARGE_ACCOUNTS = 24;
    private static final int POSTS_PER_ACCOUNT = 3;
    private static final List<String> SMALL_TENANTS = List.of("bakery", "florist", "garage");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Parameters(
            arity = "0..1",
            paramLabel = "JDBC_URL",
            description =
                    "PostgreSQL, as jdbc:postgresql://HOST/DATABASE?user=USER. By default, a temporary SQLite file.")
    @Nullable
    String postgres;

    private final SimulatedHttp api =
            new SimulatedHttp(Clock.systemUTC()).limit(LIMIT, WINDOW).signals(RATE_LIMIT_TRIO);
    private final Report report = new Report();
    private final List<InstanceProcess> instances = new CopyOnWriteArrayList<>();
    private volatile @Nullable InstanceProcess killed;

    @Override
    public Integer call() throws Exception {
        if (postgres != null) {
            return isPostgres(postgres.strip()) ? run(postgres.strip()) : ExitCode.USAGE;
        }
        Path directory = Files.createTempDirectory("respite-queue");
        try {
            return run("jdbc:sqlite:" + directory.resolve("queue.db")
                    + "?journal_mode=WAL&synchronous=NORMAL&busy_timeout=10000");
        } finally {
            try (Stream<Path> files = Files.list(directory)) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(directory);
        }
    }

    /** Says what is wrong if not, without the URL, which may hold a password. */
    private static boolean isPostgres(String url) {
        String problem = "The URL must look like jdbc:postgresql://HOST/DATABASE?user=USER";
        if (url.startsWith("jdbc:postgresql:")) {
            try {
                DriverManager.getConnection(url).close();
                return true;
            } catch (SQLException e) {
                problem = "Cannot connect: " + String.valueOf(e.getMessage()).replace(url, "<URL>");
            }
        }
        System.err.println(Text.printable(problem));
        return false;
    }

    private int run(String url) throws IOException, SQLException, InterruptedException {
        try (QueueDatabase database = QueueDatabase.create(url);
                LoopbackServer server = LoopbackServer.start(this::answer)) {
            try {
                System.out.printf(
                        "A simulated API takes %s calls in %s from the whole app. Starting instances 1 and 2.%n",
                        LIMIT, Text.of(WINDOW));
                startInstance(server, url, database);
                startInstance(server, url, database);
                instances.forEach(InstanceProcess::awaitReady);
                schedule(database);
                watch(server, url, database);
            } finally {
                instances.forEach(InstanceProcess::kill);
            }
        }
        report.print(System.out);
        return report.isSound() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private void startInstance(LoopbackServer server, String url, QueueDatabase database) throws IOException {
        String name = "" + (instances.size() + 1);
        instances.add(new InstanceProcess(name, server.uri("/posts"), url, database.table(), report));
    }

    /** The small tenants post now and then. A moment after they begin, the large one's posts all come due at once. */
    private void schedule(QueueDatabase database) {
        Instant start = Instant.now().plusSeconds(1);
        List<SchedulableInstance<?>> jobs = new ArrayList<>();
        for (int n = 0; n < POSTS_PER_ACCOUNT; n++) {
            for (int i = 0; i < LARGE_ACCOUNTS; i++) {
                jobs.add(job(new Post("large", "large-" + i, n), start.plusMillis(500 + jobs.size())));
            }
        }
        for (int n = 0; n < POSTS_PER_ACCOUNT * SMALL_TENANTS.size(); n++) {
            String tenant = SMALL_TENANTS.get(n % SMALL_TENANTS.size());
            jobs.add(job(new Post(tenant, tenant, n), start.plusMillis(2_000L * n)));
        }
        SchedulerClient.Builder.create(database.pool())
                .tableName(database.table())
                .build()
                .scheduleBatch(jobs);
    }

    private SchedulableInstance<JobData> job(Post post, Instant due) {
        report.scheduled(post, due);
        return SchedulableInstance.of(
                new TaskInstance<>(Instance.TASK, post.text(), new JobData(post.text(), "", "")), due);
    }

    /** Returns when the queue is empty. */
    private void watch(LoopbackServer server, String url, QueueDatabase database)
            throws IOException, SQLException, InterruptedException {
        Instant start = Instant.now();
        for (int tick = 1; database.nextDue().isPresent(); tick++) {
            Duration elapsed = Duration.between(start, Instant.now());
            if (elapsed.compareTo(PATIENCE) > 0 || instances.stream().noneMatch(InstanceProcess::isAlive)) {
                return;
            }
            InstanceProcess dead = killed;
            if (dead != null && instances.size() == 2) {
                database.pickedBy(dead.name).forEach(id -> report.stranded(Post.parse(id)));
                say(elapsed, "Killed instance " + dead.name + " in the middle of a call. Starting instance 3");
                startInstance(server, url, database);
            }
            if (tick % 20 == 0) {
                say(elapsed, report.progress());
            }
            Thread.sleep(100);
        }
    }

    private static void say(Duration elapsed, String text) {
        System.out.printf("%4s s  %s%n", elapsed.toSeconds(), text);
    }

    /** All accounts share one limit. The first caller after half time is killed once its post is up, before it hears so. */
    private Response answer(Request request) {
        if (!request.method().equals("POST")) {
            return Response.of(200, "{}");
        }
        Response response = api.send(request.method(), request.uri(), "app", request.body());
        report.arrived(Post.parse(request.body()), response.status() == 200);
        if (response.status() == 200 && report.isHalfDone()) {
            killOnce(instances.get(Integer.parseInt(request.header("Instance").orElseThrow()) - 1));
        }
        Map<String, List<String>> headers = new HashMap<>();
        response.headers().forEach((name, values) -> headers.put(name.replace("ratelimit-", "app-"), values));
        return new Response(response.status(), headers, response.body());
    }

    private synchronized void killOnce(InstanceProcess instance) {
        if (killed == null) {
            instance.kill();
            killed = instance;
        }
    }
}
