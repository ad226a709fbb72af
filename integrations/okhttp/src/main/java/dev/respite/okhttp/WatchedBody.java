package dev.respite.okhttp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;
import okhttp3.Call;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;

/**
 * The body of an adopted call's later run, which a cancel of the user's call has to reach until it is closed. It takes
 * over from the call's seat in the {@link WaitingRoom}, where a body that nobody closes would keep the JVM alive.
 */
final class WatchedBody extends ForwardingSource {
    private volatile boolean ended;

    private WatchedBody(Source body) {
        super(body);
    }

    /** The response of {@code run}, whose body ends if {@code handle} is cancelled. */
    static Response of(Response response, Call handle, Call run) {
        ResponseBody body = requireNonNull(response.body());
        WatchedBody watched = new WatchedBody(body.source());
        // Weak, so that the watch also ends with a body that is dropped unclosed.
        WeakReference<WatchedBody> reference = new WeakReference<>(watched);
        Thread.ofVirtual().name("respite-okhttp-body").start(() -> {
            while (isOpen(reference)) {
                if (handle.isCanceled()) {
                    run.cancel();
                    return;
                }
                LockSupport.parkNanos(MILLISECONDS.toNanos(GuardedCall.CANCEL_CHECK));
            }
        });
        return response.newBuilder()
                .body(ResponseBody.create(Okio.buffer(watched), body.contentType(), body.contentLength()))
                .build();
    }

    private static boolean isOpen(WeakReference<WatchedBody> reference) {
        WatchedBody body = reference.get();
        return body != null && !body.ended;
    }

    @Override
    public long read(Buffer sink, long byteCount) throws IOException {
        long read = super.read(sink, byteCount);
        if (read < 0) {
            ended = true;
        }
        return read;
    }

    @Override
    public void close() throws IOException {
        try {
            super.close();
        } finally {
            ended = true;
        }
    }
}
