package dev.respite.queues;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.kagkarlsson.scheduler.ScheduledExecution;
import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.serializer.JacksonSerializer;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.TaskInstanceId;
import dev.respite.Guard;
import dev.respite.http.Call;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class DbSchedulerTest extends QueueContract {
    private static final Call POST = Call.of("POST", "https://api.x.com/2/tweets");

    private final DataSource database = H2.withTables("""
            CREATE TABLE scheduled_tasks (task_name VARCHAR(100), task_instance VARCHAR(100), task_data BLOB,
              execution_time TIMESTAMP WITH TIME ZONE, picked BOOLEAN, picked_by VARCHAR(50),
              last_success TIMESTAMP WITH TIME ZONE, last_failure TIMESTAMP WITH TIME ZONE, consecutive_failures INT,
              last_heartbeat TIMESTAMP WITH TIME ZONE, version BIGINT, PRIMARY KEY (task_name, task_instance))""");
    private Serializer ofScheduler = Serializer.DEFAULT_JAVA_SERIALIZER;
    private Serializer ofTask = ofScheduler;
    private DbSchedulerTask task;
    private SchedulerClient client;

    DbSchedulerTest() throws SQLException {}

    @Override
    void start(Guard guard, Work work, Plug plug) {
        DataSource link = plug.to(DataSource.class, database);
        task = DbSchedulerTask.builder("publish", guard, link)
                .serializer(ofTask)
                .execute(work);
        Scheduler scheduler = Scheduler.create(link)
                .startTasks(task)
                .serializer(ofScheduler)
                .threads(1)
                .pollingInterval(ofMillis(30))
                .heartbeatInterval(ofMillis(400))
                .build();
        client = SchedulerClient.Builder.create(database, task)
                .serializer(ofScheduler)
                .build();
        scheduler.start();
        running.add(scheduler::stop);
    }

    @Override
    void schedule(String payload) {
        client.scheduleIfNotExists(task.job(payload, payload), Instant.now());
    }

    private Optional<ScheduledExecution<Object>> job(String payload) {
        return client.getScheduledExecution(TaskInstanceId.of("publish", payload));
    }

    @Override
    Optional<Instant> dueAt(String payload) {
        return job(payload).map(ScheduledExecution::getExecutionTime);
    }

    @Override
    int failures(String payload) {
        return job(payload).orElseThrow().getConsecutiveFailures();
    }

    @Override
    boolean isFinished(String payload) {
        return job(payload).isEmpty();
    }

    @Override
    void runAgain(String payload) {
        client.reschedule(TaskInstanceId.of("publish", payload), Instant.now());
    }

    @Test
    @SuppressWarnings("JUnitMethodInvoked") // Runs a test of the contract again, with another serializer.
    void progressCanBeKeptAsJson() throws Exception {
        ofScheduler = ofTask = new JacksonSerializer();

        aJobThatFailedResumesAtTheStepThatWasTurnedDown();
    }

    @Test
    void withAnotherSerializerThanTheSchedulersAJobFailsUnsentAndUnharmed() {
        ofScheduler = new JacksonSerializer();
        List<String> sent = new CopyOnWriteArrayList<>();
        start(guard(), (payload, steps) -> steps.send(POST, () -> sent.add(payload)), new Plug());

        schedule("one");

        await(() -> failures("one") == 1);
        assertThat(job("one").orElseThrow().getData()).isEqualTo(new JobData("one", "", ""));
        assertThat(sent).isEmpty();
    }

    @Test
    void aWorkerThatWasTakenForDeadSendsNothingWhenItComesBack() {
        List<String> sent = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        Plug stalled = new Plug();
        CompletableFuture<Boolean> began = new CompletableFuture<>();
        Work slow = (payload, steps) -> {
            stalled.pull();
            began.complete(true);
            try {
                steps.send(POST.account("slow"), () -> sent.add("slow"));
            } finally {
                ended.complete(true);
            }
        };
        start(guard(), slow, stalled);
        schedule("one");
        began.join();
        start(guard(), (payload, steps) -> steps.send(POST, () -> sent.add("second")), new Plug());
        await(() -> isFinished("one"));

        stalled.restore();

        await(ended::isDone);
        assertThat(sent).containsExactly("second");
    }
}
