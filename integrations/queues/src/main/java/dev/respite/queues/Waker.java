package dev.respite.queues;

import static java.util.Comparator.comparing;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.respite.Guard;
import dev.respite.GuardListener;
import dev.respite.platform.Scope;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings a released block's jobs forward, in the order of their turns. Every instance hears of a release and tries, so
 * a job may be gone or running by the time that this one gets to it. It works on a thread of its own, which ends when idle.
 */
final class Waker implements GuardListener {
    private static final Logger LOG = LoggerFactory.getLogger(Waker.class);

    /** A job that was held just before the release is not yet back in its queue, so there is a second look. */
    private static final int SECOND_LOOK_SECONDS = 3;

    /** A queue's way to find the waiting jobs that a release frees, in any order. */
    interface Search {
        List<Sleeper> find(Release release) throws Exception;
    }

    /** A queue's way to bring one job forward. */
    interface Alarm {
        void set(Instant time) throws Exception;
    }

    record Sleeper(Instant turn, Alarm alarm) {}

    private final Guard guard;
    private final Search search;
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1, task -> {
        Thread daemon = new Thread(task, "respite-waker");
        daemon.setDaemon(true);
        return daemon;
    });

    Waker(Guard guard, Search search) {
        this.guard = guard;
        this.search = search;
        thread.setKeepAliveTime(2L * SECOND_LOOK_SECONDS, SECONDS);
        thread.allowCoreThreadTimeOut(true);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // wake() logs its own faults.
    public void onReleased(Scope scope) {
        Release release = Release.of(guard, scope);
        thread.execute(() -> wake(release));
        thread.schedule(() -> wake(release), SECOND_LOOK_SECONDS, SECONDS);
    }

    private void wake(Release release) {
        List<Sleeper> sleepers;
        try {
            sleepers = search.find(release).stream()
                    .sorted(comparing(Sleeper::turn))
                    .toList();
        } catch (Exception e) {
            LOG.warn("{}: could not look for the jobs of a released block, so they keep their turns", guard.name(), e);
            return;
        }
        Instant time = Instant.now();
        for (Sleeper sleeper : sleepers) {
            time = time.plusMillis(1);
            try {
                if (sleeper.turn().isAfter(time)) {
                    sleeper.alarm().set(time);
                }
            } catch (Exception e) {
                LOG.debug("{}: a job was not woken; another instance may have got to it first", guard.name(), e);
            }
        }
    }
}
