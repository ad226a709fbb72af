package dev.respite.queues;

import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.Clock;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.jdbc.JdbcTaskRepository;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.CompletionHandler;
import com.github.kagkarlsson.scheduler.task.DeadExecutionHandler;
import com.github.kagkarlsson.scheduler.task.ExecutionContext;
import com.github.kagkarlsson.scheduler.task.FailureHandler;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.CustomTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.respite.Guard;
import dev.respite.Steps;
import dev.respite.queues.Waker.Sleeper;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A one-time task of db-scheduler whose jobs go through a guard. Give it to the scheduler's {@code startTasks}, or make
 * it a Spring bean. The guard knows a job as {@code <task name>:<id>}.
 *
 * <pre>{@code
 * DbSchedulerTask publish = DbSchedulerTask.builder("publish", guard, dataSource).execute(work);
 * scheduler.scheduleIfNotExists(publish.job("981", payload), due);
 * }</pre>
 */
public final class DbSchedulerTask extends CustomTask<JobData> {
    private final Guard guard;
    private final Work work;
    private final TaskTable table;
    private volatile @Nullable SchedulerClient scheduler;

    private DbSchedulerTask(Builder settings, Work work) {
        super(
                settings.name,
                JobData.class,
                null,
                Function.identity(),
                settings.onFailure,
                new DeadExecutionHandler.ReviveDeadExecution<>());
        this.guard = settings.guard;
        this.work = requireNonNull(work, "work");
        this.table = new TaskTable(settings.dataSource, settings.tableName, settings.serializer);
    }

    /** Starts a task for the scheduler on this data source, whose connections must be in no transaction of yours. */
    public static Builder builder(String name, Guard guard, DataSource dataSource) {
        return new Builder(name, guard, dataSource);
    }

    /** A job of this task, to give to the scheduler. */
    public TaskInstance<JobData> job(String id, String payload) {
        return instance(id, new JobData(requireNonNull(payload, "payload"), "", ""));
    }

    @Override
    public void onStartup(SchedulerClient client, Clock clock) {
        scheduler = client;
    }

    @Override
    public CompletionHandler<JobData> execute(TaskInstance<JobData> job, ExecutionContext context) {
        scheduler = context.getSchedulerClient();
        JobData start = job.getData() == null ? new JobData("", "", "") : job.getData();
        AtomicReference<String> progress = new AtomicReference<>(start.progress());
        Steps steps = guard.steps(getName() + ':' + job.getId(), start.progress(), text -> {
            table.save(context.getExecution(), new JobData(start.payload(), text, ""));
            progress.set(text);
        });
        Deferral deferral = run(start.payload(), steps).orElse(null);
        if (deferral == null) {
            return new CompletionHandler.OnCompleteRemove<>();
        }
        JobData held = new JobData(start.payload(), requireNonNull(progress.get()), deferral.mark());
        return (complete, operations) -> operations.reschedule(complete, deferral.turn(), held);
    }

    private Optional<Deferral> run(String payload, Steps steps) {
        try {
            return Deferral.ofRun(guard, work, payload, steps);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("A job of the task " + getName() + " failed", e);
        }
    }

    private List<Sleeper> sleepers(Release release) {
        SchedulerClient client = scheduler;
        List<Sleeper> sleepers = new ArrayList<>();
        if (client != null) {
            client.fetchScheduledExecutionsForTask(getName(), JobData.class, job -> {
                if (job.getData() != null && release.frees(job.getData().heldBy())) {
                    sleepers.add(new Sleeper(
                            job.getExecutionTime(), time -> client.reschedule(job.getTaskInstance(), time)));
                }
            });
        }
        return sleepers;
    }

    /** The task writes a running job's progress to the scheduler's table, so it needs the scheduler's settings for that. */
    public static final class Builder {
        private final String name;
        private final Guard guard;
        private final DataSource dataSource;
        private String tableName = JdbcTaskRepository.DEFAULT_TABLE_NAME;
        private Serializer serializer = Serializer.DEFAULT_JAVA_SERIALIZER;
        private FailureHandler<JobData> onFailure =
                new FailureHandler.OnFailureRetryLater<>(Tasks.DEFAULT_RETRY_INTERVAL);

        private Builder(String name, Guard guard, DataSource dataSource) {
            this.name = requireNonNull(name, "name");
            this.guard = requireNonNull(guard, "guard");
            this.dataSource = requireNonNull(dataSource, "dataSource");
        }

        /** The scheduler's table, if it is not {@code scheduled_tasks}. */
        public Builder tableName(String tableName) {
            this.tableName = requireNonNull(tableName, "tableName");
            return this;
        }

        /** The scheduler's serializer, if it is not Java's. */
        public Builder serializer(Serializer serializer) {
            this.serializer = requireNonNull(serializer, "serializer");
            return this;
        }

        /** What follows an exception; by default, as for any task, another run in five minutes. A block is no failure. */
        public Builder onFailure(FailureHandler<JobData> onFailure) {
            this.onFailure = requireNonNull(onFailure, "onFailure");
            return this;
        }

        public DbSchedulerTask execute(Work work) {
            DbSchedulerTask task = new DbSchedulerTask(this, work);
            guard.addListener(new Waker(guard, task::sleepers));
            return task;
        }
    }
}
