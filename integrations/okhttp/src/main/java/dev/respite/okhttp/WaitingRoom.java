package dev.respite.okhttp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import okhttp3.Call;
import okhttp3.Dispatcher;
import okhttp3.EventListener;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Keeps the calls that wait outside a dispatcher within reach of its {@code cancelAll()}, which has no listener.
 *
 * <p>While any call waits, one stand-in runs in the dispatcher for all of them. It is a synchronous call, which counts
 * towards no limit, and it never opens a connection. If it is cancelled, so are they. It also keeps the dispatcher
 * from reporting that it is idle, and the JVM from exiting, as each of them would have.
 */
final class WaitingRoom {
    /** An entry lasts while its dispatcher has waiting calls. It is also the lock of each stand-in's guests. */
    private static final Map<Dispatcher, StandIn> STAND_INS = new HashMap<>();

    private WaitingRoom() {}

    /** One call's stay. */
    interface Seat {
        /** Whether {@code cancelAll()} has come, though the stand-in may not have passed it on yet. */
        boolean isCanceled();

        void leave();
    }

    /** Runs {@code cancel} after {@code cancelAll()}, or once the call has been cancelled, until the seat is left. */
    static Seat enter(OkHttpClient client, Call waiting, Runnable cancel) {
        synchronized (STAND_INS) {
            StandIn host = STAND_INS.get(client.dispatcher());
            if (host == null || host.call.isCanceled()) {
                host = new StandIn(client, waiting.request());
                host.start();
                STAND_INS.put(client.dispatcher(), host);
            }
            Guest guest = new Guest(host, waiting, cancel);
            host.guests.add(guest);
            return guest;
        }
    }

    /** Not a record, since a call may be back for its next wait before it has left its last seat. */
    private static final class Guest implements Seat {
        private final StandIn host;
        private final Call call;
        private final Runnable cancel;

        Guest(StandIn host, Call call, Runnable cancel) {
            this.host = host;
            this.call = call;
            this.cancel = cancel;
        }

        @Override
        public boolean isCanceled() {
            return host.call.isCanceled();
        }

        @Override
        public void leave() {
            synchronized (STAND_INS) {
                host.guests.remove(this);
            }
        }
    }

    private static final class StandIn implements Interceptor {
        final Set<Guest> guests = new HashSet<>();
        final Dispatcher dispatcher;
        final Call call;
        private final CompletableFuture<Boolean> running = new CompletableFuture<>();

        StandIn(OkHttpClient client, Request like) {
            dispatcher = client.dispatcher();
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
            while (passOnCancels()) {
                LockSupport.parkNanos(MILLISECONDS.toNanos(GuardedCall.CANCEL_CHECK));
            }
            throw new IOException("No call waits any more");
        }

        /** Returns whether the stand-in is still needed. */
        private boolean passOnCancels() {
            List<Guest> canceled;
            boolean needed;
            synchronized (STAND_INS) {
                boolean all = call.isCanceled();
                canceled = guests.stream()
                        .filter(guest -> all || guest.call.isCanceled())
                        .toList();
                needed = !all && !guests.isEmpty();
                if (!needed) {
                    STAND_INS.remove(dispatcher, this);
                }
            }
            canceled.forEach(guest -> guest.cancel.run());
            return needed;
        }
    }
}
