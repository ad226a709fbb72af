package dev.respite.queues;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import dev.respite.Guard;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.filters.RetryFilter;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.jobs.states.FailedState;
import org.jobrunr.jobs.states.ScheduledState;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.scheduling.JobScheduler;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.server.JobActivator;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.utils.mapper.JsonMapper;
import org.jobrunr.utils.mapper.jackson.JacksonJsonMapper;
import org.junit.jupiter.api.Test;

/** The queue's contract on JobRunr, with any of its storages. */
public abstract class JobRunrContract extends QueueContract {
    private final JsonMapper json = new JacksonJsonMapper();
    private final StorageProvider storage;
    private final Duration pollInterval;

    /** The class whose method JobRunr calls. */
    public record Publisher(JobRunrJobs jobs, Work work) {
        public void publish(String payload) throws Exception {
            jobs.run(payload, work);
        }

        @org.jobrunr.jobs.annotations.Job(jobFilters = RetryFilter.class)
        public void publishWithOwnFilter(String payload) throws Exception {
            jobs.run(payload, work);
        }
    }

    JobRunrContract(StorageProvider storage, Duration pollInterval) {
        this.storage = storage;
        this.pollInterval = pollInterval;
        storage.setJobMapper(new JobMapper(json));
    }

    @Override
    void start(Guard guard, Work work, Plug plug) {
        StorageProvider link = plug.to(StorageProvider.class, storage);
        JobRunrJobs jobs = JobRunrJobs.of(guard, link);
        JobActivator activator = new JobActivator() {
            @Override
            public <T> T activateJob(Class<T> type) {
                return type.cast(new Publisher(jobs, work));
            }
        };
        BackgroundJobServer server = new BackgroundJobServer(
                link,
                json,
                activator,
                usingStandardBackgroundJobServerConfiguration()
                        .andWorkerCount(1)
                        .andPollInterval(pollInterval)
                        .andServerTimeoutPollIntervalMultiplicand(pollInterval.toSeconds() == 0 ? 12 : 4));
        server.setJobFilters(List.of(jobs));
        server.start();
        running.add(server::stop);
    }

    private static UUID id(String payload) {
        return UUID.nameUUIDFromBytes(payload.getBytes(UTF_8));
    }

    @Override
    void schedule(String payload) {
        new JobScheduler(storage).<Publisher>enqueue(id(payload), publisher -> publisher.publish(payload));
    }

    @Override
    Optional<Instant> dueAt(String payload) {
        return storage.getJobById(id(payload)).getJobState(-1) instanceof ScheduledState state
                ? Optional.of(state.getScheduledAt())
                : Optional.empty();
    }

    @Override
    Duration lead() {
        return Duration.ofSeconds(Math.max(1, pollInterval.toSeconds()));
    }

    @Override
    int failures(String payload) {
        return (int) storage.getJobById(id(payload))
                .getJobStatesOfType(FailedState.class)
                .count();
    }

    @Override
    boolean isFinished(String payload) {
        return storage.getJobById(id(payload)).hasState(StateName.SUCCEEDED);
    }

    @Override
    void runAgain(String payload) {
        Job job = storage.getJobById(id(payload));
        job.enqueue();
        storage.save(job);
    }

    @Test
    void aJobWhoseAnnotationDisplacesTheFilterFailsBeforeItCouldBeHeldAndLost() {
        start(guard(), (payload, steps) -> {}, new Plug());

        new JobScheduler(storage).<Publisher>enqueue(id("one"), publisher -> publisher.publishWithOwnFilter("one"));

        await(() -> failures("one") > 0);
        assertThat(storage.getJobById(id("one")).getJobStatesOfType(FailedState.class))
                .allMatch(failure -> failure.getExceptionMessage().contains("job filter"));
    }
}
