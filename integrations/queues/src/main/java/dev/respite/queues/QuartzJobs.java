package dev.respite.queues;

import static java.util.Objects.requireNonNull;

import dev.respite.Guard;
import dev.respite.Steps;
import dev.respite.queues.Waker.Sleeper;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;
import org.quartz.impl.matchers.GroupMatcher;

/**
 * A group of one-time Quartz jobs that go through a guard. The guard knows a job as {@code <group>:<id>}.
 *
 * <p>Quartz has no retries and forgets a job that throws. So one that fails is kept as a durable job with no trigger,
 * and {@link Scheduler#triggerJob} resumes it.
 */
public final class QuartzJobs {
    private static final String PAYLOAD = "payload";
    private static final String PROGRESS = "progress";

    private final Scheduler scheduler;
    private final String group;
    private final Guard guard;
    private final Work work;

    private QuartzJobs(Scheduler scheduler, String group, Guard guard, Work work) {
        this.scheduler = scheduler;
        this.group = requireNonNull(group, "group");
        this.guard = requireNonNull(guard, "guard");
        this.work = requireNonNull(work, "work");
    }

    /** Gives the scheduler the work of a group's jobs. Call it on every instance, before the scheduler starts. */
    public static QuartzJobs register(String group, Guard guard, Scheduler scheduler, Work work)
            throws SchedulerException {
        QuartzJobs jobs = new QuartzJobs(scheduler, group, guard, work);
        scheduler.getContext().put(contextKey(group), jobs);
        guard.addListener(new Waker(guard, jobs::sleepers));
        return jobs;
    }

    private static String contextKey(String group) {
        return "respite:" + group;
    }

    /** Schedules a job with the key {@code (id, group)}. */
    public void schedule(String id, String payload, Instant due) throws SchedulerException {
        JobKey key = JobKey.jobKey(id, group);
        JobDetail job = JobBuilder.newJob(Runner.class)
                .withIdentity(key)
                .usingJobData(PAYLOAD, requireNonNull(payload, "payload"))
                .requestRecovery()
                .build();
        scheduler.scheduleJob(job, trigger(key, due).withIdentity(id, group).build());
    }

    /** Quartz would otherwise move late triggers to the present, and so lose their order. */
    @SuppressWarnings("JavaUtilDate")
    private static TriggerBuilder<SimpleTrigger> trigger(JobKey job, Instant time) {
        return TriggerBuilder.newTrigger()
                .forJob(job)
                .startAt(Date.from(time))
                .withSchedule(SimpleScheduleBuilder.simpleSchedule().withMisfireHandlingInstructionIgnoreMisfires());
    }

    private void run(JobDetail job) throws Exception {
        Steps steps = guard.steps(
                group + ':' + job.getKey().getName(), job.getJobDataMap().getString(PROGRESS), text -> save(job, text));
        Deferral deferral = Deferral.ofRun(guard, work, job.getJobDataMap().getString(PAYLOAD), steps)
                .orElse(null);
        if (deferral != null) {
            scheduler.scheduleJob(trigger(job.getKey(), deferral.turn())
                    .withIdentity(UUID.randomUUID().toString(), heldGroup(Release.scopeDigestIn(deferral.mark())))
                    .withDescription(deferral.mark())
                    .build());
        }
        if (job.isDurable()) {
            store(scheduler, job, false);
        }
    }

    private void save(JobDetail job, String progress) {
        job.getJobDataMap().put(PROGRESS, progress);
        try {
            store(scheduler, job, job.isDurable());
        } catch (SchedulerException e) {
            throw new IllegalStateException("Could not save a job's progress in Quartz's store", e);
        }
    }

    private static void store(Scheduler scheduler, JobDetail job, boolean durable) throws SchedulerException {
        scheduler.addJob(job.getJobBuilder().storeDurably(durable).build(), true, true);
    }

    /** The triggers of the jobs that one scope holds share a group, so waking them needs no look at any other. */
    private String heldGroup(String scopeDigest) {
        return group + ".held." + scopeDigest;
    }

    @SuppressWarnings("JavaUtilDate")
    private List<Sleeper> sleepers(Release release) throws SchedulerException {
        List<Sleeper> sleepers = new ArrayList<>();
        for (TriggerKey key :
                scheduler.getTriggerKeys(GroupMatcher.triggerGroupEquals(heldGroup(release.scopeDigest())))) {
            Trigger held = scheduler.getTrigger(key);
            if (held != null && release.frees(held.getDescription())) {
                sleepers.add(new Sleeper(
                        held.getStartTime().toInstant(),
                        time -> scheduler.rescheduleJob(
                                key,
                                trigger(held.getJobKey(), time)
                                        .withIdentity(UUID.randomUUID().toString(), group)
                                        .build())));
            }
        }
        return sleepers;
    }

    /** The class that Quartz stores for each job, and creates to run it. */
    @DisallowConcurrentExecution
    public static final class Runner implements Job {
        @Override
        public void execute(JobExecutionContext context) throws JobExecutionException {
            JobDetail job = context.getJobDetail();
            String group = job.getKey().getGroup();
            try {
                if (!(context.getScheduler().getContext().get(contextKey(group)) instanceof QuartzJobs jobs)) {
                    throw new IllegalStateException(
                            "Call QuartzJobs.register for the group " + group + " before the scheduler starts");
                }
                jobs.run(job);
            } catch (Throwable failure) {
                try {
                    store(context.getScheduler(), job, true);
                } catch (SchedulerException e) {
                    failure.addSuppressed(e);
                }
                throw new JobExecutionException(failure);
            }
        }
    }
}
