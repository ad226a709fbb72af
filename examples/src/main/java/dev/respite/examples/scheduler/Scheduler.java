package dev.respite.examples.scheduler;

import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.testhelper.ManualScheduler;
import com.github.kagkarlsson.scheduler.testhelper.TestHelper;
import dev.respite.BlockedException;
import dev.respite.Steps;
import dev.respite.examples.queue.QueueDatabase;
import dev.respite.queues.DbSchedulerTask;
import dev.respite.testkit.SettableClock;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * db-scheduler on one thread and a simulated clock, which jumps to each job that is due. A post that is held back or
 * refused goes back in the queue for its turn. Meanwhile the other accounts carry on.
 */
final class Scheduler {
    private record Job(Post post, Instant due) {}

    private final List<Job> jobs = new ArrayList<>();
    private final SettableClock clock;
    private final Report report;

    Scheduler(SettableClock clock, Report report) {
        this.clock = clock;
        this.report = report;
    }

    void schedule(Post post, Instant due) {
        jobs.add(new Job(post, due));
    }

    /** Returns when the queue is empty. */
    void runAll() throws SQLException {
        try (QueueDatabase database = QueueDatabase.create("jdbc:sqlite::memory:")) {
            Map<Network, DbSchedulerTask> tasks = new HashMap<>();
            jobs.forEach(job -> tasks.computeIfAbsent(job.post().network(), network -> task(network, database)));
            var builder = TestHelper.createManualScheduler(database.pool(), List.<Task<?>>copyOf(tasks.values()));
            builder.tableName(database.table());
            ManualScheduler queue = builder.clock(new com.github.kagkarlsson.scheduler.testhelper.SettableClock())
                    .start();
            for (int i = 0; i < jobs.size(); i++) {
                DbSchedulerTask task =
                        requireNonNull(tasks.get(jobs.get(i).post().network()));
                queue.scheduleIfNotExists(task.job("" + i, "" + i), jobs.get(i).due());
            }
            for (Optional<Instant> due = database.nextDue(); due.isPresent(); due = database.nextDue()) {
                clock.set(due.get());
                queue.setTime(due.get());
                queue.runAnyDueExecutions();
            }
        }
    }

    private DbSchedulerTask task(Network network, QueueDatabase database) {
        return DbSchedulerTask.builder(network.guard().name(), network.guard(), database.pool())
                .tableName(database.table())
                .onFailure((failure, job) -> job.remove())
                .execute((index, steps) ->
                        publish(jobs.get(Integer.parseInt(index)).post(), steps));
    }

    private void publish(Post post, Steps steps) {
        Network network = post.network();
        try {
            steps.send(network.publishing().account(post.account()), () -> network.send(post));
            report.sent(post);
        } catch (BlockedException e) {
            report.deferred(post, e.block());
            throw e;
        }
    }
}
