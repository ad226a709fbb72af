package dev.respite.queues;

import static java.util.Objects.requireNonNull;

import dev.respite.Guard;
import dev.respite.Steps;
import dev.respite.UnknownOutcomeException;
import dev.respite.queues.Waker.Sleeper;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jobrunr.JobRunrException;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.filters.ApplyStateFilter;
import org.jobrunr.jobs.filters.ElectStateFilter;
import org.jobrunr.jobs.filters.JobServerFilter;
import org.jobrunr.jobs.filters.RetryFilter;
import org.jobrunr.jobs.states.JobState;
import org.jobrunr.jobs.states.ScheduledState;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.storage.BackgroundJobServerStatus;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.ThreadSafeStorageProvider;
import org.jobrunr.storage.navigation.OffsetBasedPageRequest;
import org.jspecify.annotations.Nullable;

/**
 * Runs JobRunr's jobs through a guard, which knows each by its UUID. Give it to JobRunr as a job filter, and let each
 * job's method call {@link #run}.
 *
 * <p>JobRunr counts every failure against a job's retries, and lets a running job end only by failure, deletion or
 * success. So a held run succeeds, and this filter schedules the job again before that is saved.
 */
public final class JobRunrJobs implements JobServerFilter, ElectStateFilter, ApplyStateFilter {
    private static final String PROGRESS = "respite-progress";
    private static final String HELD_BY = "respite-held-by";
    private static final int PAGE = 1_000;

    /** A held run that is about to succeed, with the metadata that success would wipe. */
    private record Held(Instant scheduleAt, Map<String, Object> metadata) {}

    private final Guard guard;
    private final StorageProvider storage;
    private final ElectStateFilter retries;
    private final Map<UUID, Held> held = new ConcurrentHashMap<>();

    @SuppressWarnings("ThreadLocalUsage") // Only a filter that the server has called may run a job.
    private final ThreadLocal<@Nullable Job> running = new ThreadLocal<>();

    private volatile Duration pollInterval = Duration.ZERO;

    private JobRunrJobs(Guard guard, StorageProvider storage, ElectStateFilter retries) {
        this.retries = requireNonNull(retries, "retries");
        this.guard = guard;
        this.storage = new ThreadSafeStorageProvider(requireNonNull(storage, "storage"));
    }

    /** With JobRunr's default retries for jobs that fail. */
    public static JobRunrJobs of(Guard guard, StorageProvider storage) {
        return of(guard, storage, new RetryFilter());
    }

    /** With retries of your own. Any filter that elects states displaces JobRunr's, so this one applies them. */
    public static JobRunrJobs of(Guard guard, StorageProvider storage, ElectStateFilter retries) {
        JobRunrJobs jobs = new JobRunrJobs(guard, storage, retries);
        guard.addListener(new Waker(guard, jobs::sleepers));
        return jobs;
    }

    /**
     * Runs the work of the job on this thread. It returns also if the job is held, so make it the method's only statement.
     * A job whose outcome is unknown fails with no retry.
     */
    public void run(String payload, Work work) throws Exception {
        Job job = running.get();
        if (job == null) {
            throw new IllegalStateException(
                    "Call run once in a job's method, on a server that has this JobRunrJobs as a job filter,"
                            + " and name no ElectStateFilter in the job's annotation");
        }
        running.remove();
        Map<String, Object> metadata = job.getMetadata();
        metadata.remove(HELD_BY);
        Steps steps = guard.steps(job.getId().toString(), (String) metadata.get(PROGRESS), text -> {
            metadata.put(PROGRESS, text);
            storage.save(job);
        });
        try {
            Deferral.ofRun(guard, work, payload, steps).ifPresent(deferral -> {
                metadata.put(HELD_BY, deferral.mark());
                held.put(job.getId(), new Held(deferral.turn().plus(pollInterval()), new HashMap<>(metadata)));
            });
        } catch (UnknownOutcomeException e) {
            throw new JobRunrException(e.getMessage(), true, e);
        }
    }

    /** JobRunr starts a scheduled job up to this much early, and one that came before its turn would be held again. */
    private Duration pollInterval() {
        if (pollInterval.isZero()) {
            pollInterval = Duration.ofSeconds(storage.getBackgroundJobServers().stream()
                    .mapToInt(BackgroundJobServerStatus::getPollIntervalInSeconds)
                    .reduce(1, Math::max));
        }
        return pollInterval;
    }

    @Override
    public void onProcessing(Job job) {
        running.set(job);
    }

    @Override
    public void onProcessingSucceeded(Job job) {
        running.remove();
    }

    @Override
    public void onProcessingFailed(Job job, Exception failure) {
        running.remove();
        held.remove(job.getId());
    }

    @Override
    public void onStateElection(Job job, JobState state) {
        if (!scheduleIfHeld(job)) {
            retries.onStateElection(job, state);
        }
    }

    /** The election passes this filter by if a heartbeat saves the job as it succeeds. */
    @Override
    public void onStateApplied(Job job, JobState before, JobState state) {
        if (scheduleIfHeld(job)) {
            storage.save(job);
        }
    }

    private boolean scheduleIfHeld(Job job) {
        Held run = job.hasState(StateName.PROCESSING) ? null : held.remove(job.getId());
        if (run == null || !job.hasState(StateName.SUCCEEDED)) {
            return false;
        }
        job.getMetadata().putAll(run.metadata());
        job.scheduleAt(run.scheduleAt(), "Held back by a rate limit");
        return true;
    }

    private List<Sleeper> sleepers(Release release) {
        List<Sleeper> sleepers = new ArrayList<>();
        List<Job> page;
        long offset = 0;
        do {
            page = storage.getJobList(StateName.SCHEDULED, new OffsetBasedPageRequest("updatedAt:ASC", offset, PAGE));
            offset += PAGE;
            for (Job job : page) {
                if (release.frees((String) job.getMetadata().get(HELD_BY))) {
                    sleepers.add(new Sleeper(job.<ScheduledState>getJobState().getScheduledAt(), time -> {
                        job.enqueue();
                        storage.save(job);
                    }));
                }
            }
        } while (page.size() == PAGE);
        return sleepers;
    }
}
