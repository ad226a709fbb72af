package dev.respite.examples.queue;

import static dev.respite.platform.Field.header;
import static java.net.http.HttpResponse.BodyHandlers.ofString;
import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import dev.respite.Guard;
import dev.respite.Steps;
import dev.respite.UnknownOutcomeException;
import dev.respite.http.Call;
import dev.respite.jdbc.JdbcStore;
import dev.respite.limit.Store;
import dev.respite.platform.Bucket;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.queues.DbSchedulerTask;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import javax.sql.DataSource;

/** One process of the scheduler. It tells what it does on standard output, and ends when standard input does. */
public final class Instance {
    /** The variable that holds the database's URL, whose password would show in a list of processes. */
    static final String DATABASE = "RESPITE_DEMO_DATABASE";

    static final String TASK = "publish";

    private static final Budget APP_LIMIT = Budget.reported(
                    "app",
                    header("app-limit"),
                    header("app-remaining"),
                    header("app-reset").in(ChronoUnit.SECONDS))
            .per(Bucket.EVERYTHING.appWide());

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String name;
    private final URI api;

    private Instance(String name, URI api) {
        this.name = name;
        this.api = api;
    }

    /** Takes this instance's name, the API's URL and the queue's table. */
    public static void main(String[] args) throws Exception {
        Instance instance = new Instance(args[0], URI.create(args[1]));
        String table = args[2];
        String url = requireNonNull(System.getenv(DATABASE), DATABASE);
        DataSource database = QueueDatabase.connect(url);
        Store store = JdbcStore.builder(url).timeout(Duration.ofSeconds(10)).build();
        Guard guard = Guard.builder(Platforms.HTTP)
                .name(table)
                .budget(APP_LIMIT)
                .store(store)
                .build();
        DbSchedulerTask publish =
                DbSchedulerTask.builder(TASK, guard, database).tableName(table).execute(instance::publish);
        instance.warmUp(store, table + "-warm-up-" + instance.name);

        // The API's windows last seconds where real ones last minutes, so the scheduler's intervals are short too.
        Scheduler.create(database)
                .startTasks(publish)
                .tableName(table)
                .schedulerName(new SchedulerName.Fixed(instance.name))
                .threads(2)
                .pollingInterval(Duration.ofMillis(50))
                .heartbeatInterval(Duration.ofMillis(700))
                .build()
                .start();
        System.out.println("ready");
        System.in.readAllBytes();
        System.exit(0);
    }

    /**
     * A new JVM's first guarded call takes some tenths of a second, which is a good part of these windows. Jobs line up in
     * the order in which they reach the guard, so the other instance would meanwhile book the account's next post first.
     */
    private void warmUp(Store store, String app) throws Exception {
        HttpRequest health = HttpRequest.newBuilder(api.resolve("/health")).build();
        Budget budget = Budget.sliding("warm-up", 5, Duration.ofSeconds(1)).per(Bucket.EVERYTHING.appWide());
        try (Guard guard = Guard.builder(Platforms.HTTP)
                .name(app)
                .budget(budget)
                .store(store)
                .build()) {
            for (int job = 0; job < 10; job++) {
                Call call = Call.of("GET", health.uri()).tenant(name).job("job-" + job);
                var _ = guard.attempt(call, () -> http.send(health, ofString()));
            }
        }
    }

    private void publish(String payload, Steps steps) throws Exception {
        System.out.println("run " + payload);
        Post post = Post.parse(payload);
        Call call = Call.of("POST", api).account(post.account()).tenant(post.tenant());
        HttpRequest request = HttpRequest.newBuilder(api)
                .header("Instance", name)
                .timeout(Duration.ofSeconds(30))
                .POST(BodyPublishers.ofString(payload))
                .build();
        try {
            steps.send(call, () -> http.send(request, ofString()));
        } catch (UnknownOutcomeException e) {
            System.out.println("unknown " + payload);
        }
    }
}
