package dev.respite.internal.streams;

import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;

/**
 * Threads for the reads and closes that may hang, since a blocking stream has no timeout of its own. They are virtual,
 * so cancelling a task closes the socket that it is reading, even if the client has no way to.
 */
public final class Background {
    private static final ThreadFactory THREADS = Thread.ofVirtual()
            .name("respite-body")
            .inheritInheritableThreadLocals(false)
            .factory();

    private Background() {}

    static <T> Future<T> run(Callable<T> task) {
        FutureTask<T> future = new FutureTask<>(task);
        THREADS.newThread(future).start();
        return future;
    }

    public static Future<?> close(AutoCloseable resource) {
        return run(() -> {
            resource.close();
            return resource;
        });
    }
}
