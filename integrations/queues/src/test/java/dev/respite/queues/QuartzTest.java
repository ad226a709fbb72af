package dev.respite.queues;

import dev.respite.Guard;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import javax.sql.DataSource;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** On Quartz's JDBC store. An instance that dies is followed by one of the same name, which recovers its jobs. */
class QuartzTest extends QueueContract {
    private final DataSource database =
            H2.withTables("RUNSCRIPT FROM 'classpath:org/quartz/impl/jdbcjobstore/tables_h2.sql'");
    private Scheduler scheduler;
    private QuartzJobs jobs;

    QuartzTest() throws SQLException {}

    private record Connections(DataSource source) implements ConnectionProvider {
        @Override
        public Connection getConnection() throws SQLException {
            return source.getConnection();
        }

        @Override
        public void initialize() {}

        @Override
        public void shutdown() {}
    }

    @Override
    void start(Guard guard, Work work, Plug plug) throws SchedulerException {
        String link = UUID.randomUUID().toString();
        DBConnectionManager.getInstance()
                .addConnectionProvider(link, new Connections(plug.to(DataSource.class, database)));
        Properties settings = new Properties();
        settings.put("org.quartz.threadPool.threadCount", "1");
        settings.put("org.quartz.scheduler.idleWaitTime", "1000");
        settings.put("org.quartz.jobStore.class", "org.quartz.impl.jdbcjobstore.JobStoreTX");
        settings.put("org.quartz.jobStore.dataSource", link);
        settings.put("org.quartz.jobStore.useProperties", "true");
        scheduler = new StdSchedulerFactory(settings).getScheduler();
        SchedulerRepository.getInstance().remove(scheduler.getSchedulerName());
        jobs = QuartzJobs.register("publish", guard, scheduler, work);
        scheduler.start();
        running.add(scheduler::shutdown);
    }

    @Override
    void schedule(String payload) throws SchedulerException {
        jobs.schedule(payload, payload, Instant.now());
    }

    private static JobKey key(String payload) {
        return JobKey.jobKey(payload, "publish");
    }

    @Override
    @SuppressWarnings("JavaUtilDate")
    Optional<Instant> dueAt(String payload) throws SchedulerException {
        return scheduler.getTriggersOfJob(key(payload)).stream()
                .filter(trigger -> trigger.getNextFireTime() != null)
                .map(trigger -> trigger.getNextFireTime().toInstant())
                .findFirst();
    }

    @Override
    int failures(String payload) throws SchedulerException {
        JobDetail job = scheduler.getJobDetail(key(payload));
        return job.isDurable() ? 1 : 0;
    }

    @Override
    boolean isFinished(String payload) throws SchedulerException {
        return !scheduler.checkExists(key(payload));
    }

    @Override
    void runAgain(String payload) throws SchedulerException {
        scheduler.triggerJob(key(payload));
    }
}
