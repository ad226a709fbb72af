package dev.respite.queues;

import java.sql.SQLException;
import java.time.Duration;
import org.jobrunr.storage.sql.h2.H2StorageProvider;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** On a database JobRunr polls at most every 5 s. The tests mostly wait for that, so they run side by side. */
@Execution(ExecutionMode.CONCURRENT)
class JobRunrOnSqlTest extends JobRunrContract {
    JobRunrOnSqlTest() throws SQLException {
        // JobRunr creates its own tables.
        super(new H2StorageProvider(H2.withTables("")), Duration.ofSeconds(5));
    }
}
