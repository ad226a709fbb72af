package dev.respite.redis;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Waits for another thread or process. */
final class Waits {
    private Waits() {}

    /** Repeats an assertion until it holds, and after 30 seconds fails with its last message. */
    static void eventually(Runnable assertion) {
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (true) {
            try {
                assertion.run();
                return;
            } catch (AssertionError notYet) {
                if (System.nanoTime() - deadline > 0) {
                    throw notYet;
                }
                LockSupport.parkNanos(10_000_000);
            }
        }
    }
}
