package dev.respite.internal.streams;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Daemon threads for the reads and closes that may hang, since a blocking stream has no timeout of its own. */
public final class Background {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(null, task, "respite-body", 0, false);
        thread.setDaemon(true);
        return thread;
    });

    private Background() {}

    static <T> Future<T> run(Callable<T> task) {
        return THREADS.submit(task);
    }

    public static Future<?> close(AutoCloseable resource) {
        return run(() -> {
            resource.close();
            return resource;
        });
    }
}
