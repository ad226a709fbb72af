package dev.respite.examples.docs;

import static java.util.Collections.nCopies;

import com.github.kagkarlsson.scheduler.Scheduler;
import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.Steps;
import dev.respite.UnknownOutcomeException;
import dev.respite.http.Call;
import dev.respite.queues.DbSchedulerTask;
import dev.respite.queues.JobRunrJobs;
import dev.respite.queues.QuartzJobs;
import dev.respite.queues.Work;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.scheduling.JobScheduler;
import org.jobrunr.server.JobActivator;
import org.jobrunr.storage.StorageProvider;
import org.jspecify.annotations.Nullable;
import org.quartz.SchedulerException;

/** The snippets of docs/queues.md. */
public final class QueuesPage {
    record Post(String account, String customer, List<String> tweets) {}

    interface Posts {
        Post load(String id);

        void published(String id, List<String> tweetIds);

        void needsReview(String id, List<String> tweetIds);
    }

    interface X {
        HttpResponse<String> tweet(String account, String text, @Nullable String inReplyTo) throws IOException;

        String idOf(HttpResponse<String> response);
    }

    interface Job {
        String id();

        String payload();

        @Nullable
        String progress();

        void saveProgress(String progress);

        void runAgainAt(Instant time);
    }

    private QueuesPage() {}

    static Work work(Posts posts, X x) {
        Work publish = (postId, steps) -> {
            Post post = posts.load(postId);
            Call call = Call.of("POST", "https://api.x.com/2/tweets")
                    .account(post.account())
                    .tenant(post.customer());
            try {
                steps.reserve(nCopies(post.tweets().size(), call));
                for (String text : post.tweets()) {
                    steps.send(call, () -> x.tweet(post.account(), text, steps.last()), x::idOf);
                }
                posts.published(postId, steps.results());
            } catch (UnknownOutcomeException e) {
                posts.needsReview(postId, e.results());
            }
        };
        return publish;
    }

    static void dbScheduler(Guard guard, DataSource dataSource, Work publish, String postId, Instant due) {
        DbSchedulerTask task =
                DbSchedulerTask.builder("publish", guard, dataSource).execute(publish);
        Scheduler scheduler = Scheduler.create(dataSource).startTasks(task).build();
        scheduler.start();

        scheduler.scheduleIfNotExists(task.job("post-" + postId, postId), due);
    }

    /** The class whose method JobRunr calls. */
    public record Publisher(JobRunrJobs jobs, Work work) {
        public void publish(String postId) throws Exception {
            jobs.run(postId, work);
        }
    }

    static void jobRunr(Guard guard, StorageProvider storage, JobActivator beans, String postId, Instant due) {
        JobRunrJobs jobs = JobRunrJobs.of(guard, storage);
        JobScheduler scheduler = JobRunr.configure()
                .useStorageProvider(storage)
                .useJobActivator(beans) // gives out a new Publisher(jobs, publish)
                .withJobFilter(jobs)
                .useBackgroundJobServer()
                .initialize()
                .getJobScheduler();

        scheduler.<Publisher>schedule(due, publisher -> publisher.publish(postId));
    }

    static void quartz(Guard guard, org.quartz.Scheduler scheduler, Work publish, String postId, Instant due)
            throws SchedulerException {
        QuartzJobs jobs = QuartzJobs.register("publish", guard, scheduler, publish);
        scheduler.start();

        jobs.schedule("post-" + postId, postId, due);
    }

    static void anyQueue(Guard guard, Work publish, Job job) throws Exception {
        try (Steps steps = guard.steps(job.id(), job.progress(), job::saveProgress)) {
            publish.run(job.payload(), steps);
        } catch (BlockedException e) {
            job.runAgainAt(e.block().retryAt());
        }
    }
}
