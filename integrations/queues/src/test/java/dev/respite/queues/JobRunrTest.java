package dev.respite.queues;

import java.time.Duration;
import org.jobrunr.storage.InMemoryStorageProvider;

/** On JobRunr's storage in memory, which keeps jobs as their JSON would. */
class JobRunrTest extends JobRunrContract {
    JobRunrTest() {
        super(new InMemoryStorageProvider(), Duration.ofMillis(200));
    }
}
