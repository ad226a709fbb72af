package dev.respite.okhttp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import okhttp3.Call;
import okhttp3.EventListener;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the calls that wait outside a dispatcher within reach of its {@code cancelAll()}, which has no listener.
 *
 * <p>While any call waits, one stand-in runs in the dispatcher for all of them. It is a synchronous call, which counts
 * towards no limit, and it never opens a connection. If it is cancelled, so are they. It also keeps the dispatcher
 * from reporting that it is idle, and the JVM from exiting, as each of them would have.
 */
final class WaitingRoom {
    private final OkHttpClient client;

    // Guarded by this, as is each stand-in's set.
    private @Nullable StandIn standIn;

    WaitingRoom(OkHttpClient client) {
        this.client = client;
    }

    /** One call's stay. */
    interface Seat {
        /** Whether {@code cancelAll()} has come, though the stand-in may not have passed it on yet. */
        boolean isCanceled();

        void leave();
    }

    synchronized Seat enter(Call waiting) {
        if (standIn == null || standIn.call.isCanceled()) {
            standIn = new StandIn(waiting.request());
            standIn.start();
        }
        StandIn host = standIn;
        Seat seat = new Seat() {
            @Override
            public boolean isCanceled() {
                return host.call.isCanceled();
            }

            @Override
            public void leave() {
                synchronized (WaitingRoom.this) {
                    host.guests.remove(this);
                }
            }
        };
        host.guests.put(seat, waiting);
        return seat;
    }

    private final class StandIn implements Interceptor {
        // A call may be back for its next wait before it has left its last seat.
        final Map<Seat, Call> guests = new HashMap<>();
        final Call call;
        private final CompletableFuture<Boolean> running = new CompletableFuture<>();

        StandIn(Request like) {
            OkHttpClient.Builder unobserved =
                    client.newBuilder().eventListener(EventListener.NONE).callTimeout(Duration.ZERO);
            unobserved.interceptors().clear();
            HttpUrl origin =
                    like.url().newBuilder().encodedPath("/").query(null).build();
            call = unobserved
                    .addInterceptor(this)
                    .build()
                    .newCall(new Request.Builder().url(origin).build());
        }

        void start() {
            new Thread(this::execute, "respite-okhttp-waiting").start();
            running.join();
        }

        private void execute() {
            try {
                call.execute().close();
            } catch (IOException expected) {
                // It has no response to end with.
            } finally {
                running.complete(true);
            }
        }

        @Override
        public Response intercept(Chain chain) throws IOException {
            running.complete(true);
            while (!call.isCanceled() && !closeIfEmpty()) {
                LockSupport.parkNanos(MILLISECONDS.toNanos(GuardedCall.CANCEL_CHECK));
            }
            List<Call> left;
            synchronized (WaitingRoom.this) {
                left = List.copyOf(guests.values());
            }
            left.forEach(Call::cancel);
            throw new IOException("No call waits any more");
        }

        private boolean closeIfEmpty() {
            synchronized (WaitingRoom.this) {
                if (guests.isEmpty() && equals(standIn)) {
                    standIn = null;
                }
                return guests.isEmpty();
            }
        }
    }
}
