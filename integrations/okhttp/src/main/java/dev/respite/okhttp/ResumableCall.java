package dev.respite.okhttp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.respite.Guard;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * A call that, if enqueued, holds no thread and no place in the dispatcher while its guard makes it wait.
 *
 * <p>OkHttp frees a place only when a call ends. So the call ends, with an exception that its callback never sees,
 * while its {@link GuardedCall} keeps its turn, its attempts and its time in the guard. When that has something to do,
 * a clone is enqueued and takes it over. The user holds one {@link Call} for all these runs. It is a proxy, since each
 * release of OkHttp 5 may add methods to that interface.
 */
final class ResumableCall implements InvocationHandler, Callback {
    /** By OkHttp's own call, which is all that an interceptor is shown. An entry ends with its run. */
    private static final Map<Call, ResumableCall> RUNS = new ConcurrentHashMap<>();

    private final Call original;
    private final OkHttpClient client;

    /** What the user holds: the proxy, or the original if the call was {@linkplain #adopt adopted}. */
    private final Call handle;

    private final CompletableFuture<Boolean> canceled = new CompletableFuture<>();
    private volatile Call current;
    private volatile @Nullable Callback callback;

    // Runs follow one another through the dispatcher's lock, and only a run touches these.
    private @Nullable GuardedCall waiting;
    private boolean reachedGuard;
    private boolean steppedAside;
    private boolean timedOut;
    private long startedAt;

    /** An adopted call keeps a seat from its first wait to its response, by which a cancel reaches its later runs. */
    private WaitingRoom.@Nullable Seat watch;

    private ResumableCall(Call original, OkHttpClient client, boolean adopted) {
        this.original = original;
        this.current = original;
        this.client = client;
        this.handle = adopted
                ? original
                : (Call) Proxy.newProxyInstance(Call.class.getClassLoader(), new Class<?>[] {Call.class}, this);
    }

    static Call around(Call original, OkHttpClient client) {
        return new ResumableCall(original, client, false).handle;
    }

    /**
     * Takes over a call that is starting to run, if it was enqueued on a client derived from a guarded one. An upgrade
     * waits in place, since its socket outlives the response and only a cancel of the call that opened it closes it.
     */
    static void adopt(Call run) {
        boolean upgrade = run.request().header("Upgrade") != null;
        EnqueuedCall enqueued = upgrade || RUNS.containsKey(run) ? null : EnqueuedCall.of(run);
        if (enqueued != null) {
            ResumableCall call = new ResumableCall(run, enqueued.client(), true);
            call.callback = enqueued.callback();
            if (enqueued.replaceCallback(call)) {
                RUNS.put(run, call);
            }
        }
    }

    /** The call of which this is a run, or null if it was not enqueued, or could not be adopted. */
    static @Nullable ResumableCall of(Call run) {
        return RUNS.get(run);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments) throws Throwable {
        switch (method.getName()) {
            case "enqueue" -> enqueue((Callback) requireNonNull(arguments)[0]);
            case "cancel" -> cancel();
            case "isCanceled" -> {
                return current.isCanceled();
            }
            case "clone" -> {
                return around(original.clone(), client);
            }
            case "equals" -> {
                return self == requireNonNull(arguments)[0];
            }
            default -> {
                try {
                    return method.invoke(original, arguments);
                } catch (InvocationTargetException e) {
                    throw requireNonNull(e.getCause());
                }
            }
        }
        return null;
    }

    private synchronized void enqueue(Callback theirs) {
        if (original.isExecuted()) {
            throw new IllegalStateException("Already Executed");
        }
        callback = requireNonNull(theirs, "responseCallback");
        start(original);
    }

    private void start(Call run) {
        RUNS.put(run, this);
        try {
            run.enqueue(this);
        } catch (RuntimeException e) {
            RUNS.remove(run);
            throw e;
        }
    }

    private void cancel() {
        canceled.complete(true);
        current.cancel();
    }

    /** Sends a request of this run through its guard, or ends the run if the request has to wait. */
    Response send(Guard guard, dev.respite.http.Call call, Interceptor.Chain chain) throws IOException {
        if (!steppedAside) {
            // A second request of one run, such as an interceptor's retry, waits in place: a new run repeats the first.
            boolean mayStepAside = !reachedGuard && canRunAgain(chain.request());
            reachedGuard = true;
            GuardedCall guarded = waiting;
            waiting = null;
            if (guarded == null) {
                startedAt = System.nanoTime();
            } else if (!guarded.isFor(guard, call)) {
                // It loses its turn and its time to wait starts over, which must not happen without end.
                guarded.abandon();
                guarded = null;
                mayStepAside = false;
            }
            guarded = guarded == null ? new GuardedCall(guard, call) : guarded;
            Response response = guarded.run(chain, mayStepAside);
            if (response != null) {
                return response;
            }
            waiting = guarded;
            steppedAside = true;
        }
        throw new IOException("The call waits for its turn outside the dispatcher, and will run again");
    }

    /** An interceptor that has put another body in the place of the caller's may have used up a stream to make it. */
    private boolean canRunAgain(Request intercepted) {
        var body = original.request().body();
        return body == null || body.equals(intercepted.body()) || RequestBodies.isInMemory(body);
    }

    @Override
    public void onResponse(Call run, Response response) throws IOException {
        if (waitsOn(run)) {
            // An interceptor has made a response of the exception.
            response.close();
        } else {
            requireNonNull(callback)
                    .onResponse(handle, watch == null ? response : WatchedBody.of(response, handle, run));
        }
    }

    @Override
    public void onFailure(Call run, IOException failure) {
        if (!waitsOn(run)) {
            requireNonNull(callback).onFailure(handle, timedOut ? timeout(failure) : failure);
        }
    }

    /** As OkHttp reports its {@code callTimeout}. */
    private static IOException timeout(IOException cause) {
        IOException timeout = new InterruptedIOException("timeout");
        timeout.initCause(cause);
        return timeout;
    }

    /** Ends a run, and returns whether another will follow. */
    private boolean waitsOn(Call run) {
        RUNS.remove(run);
        GuardedCall guarded = waiting;
        if (guarded == null || !steppedAside) {
            if (guarded != null) {
                // An interceptor ended this run before it came to the guard.
                guarded.abandon();
            }
            if (watch != null) {
                watch.leave();
            }
            return false;
        }
        if (watch == null && handle.equals(original)) {
            watch = WaitingRoom.enter(client, original, this::cancel);
        }
        WaitingRoom.Seat seat = WaitingRoom.enter(client, original, this::cancel);
        CompletableFuture<Object> due = CompletableFuture.anyOf(guarded.due(), canceled);
        if (run.isCanceled()) {
            cancel();
        } else if (hasTimeout()) {
            var _ = due.completeOnTimeout(true, timeLeft(), NANOSECONDS);
        }
        // Not on the thread that woke it, which may be inside another call's guarded lambda.
        var _ = due.thenRunAsync(() -> resume(seat), ForkJoinPool.commonPool());
        return true;
    }

    private boolean hasTimeout() {
        return original.timeout().timeoutNanos() > 0;
    }

    private long timeLeft() {
        return original.timeout().timeoutNanos() - (System.nanoTime() - startedAt);
    }

    /** A call that is cancelled or out of time runs once more too, so that it ends as any other does. */
    private void resume(WaitingRoom.Seat seat) {
        reachedGuard = false;
        steppedAside = false;
        try {
            Call run = original.clone();
            current = run;
            long left = timeLeft();
            timedOut = hasTimeout() && left <= 0;
            run.timeout().timeout(hasTimeout() ? Math.max(0, left) : 0, NANOSECONDS);
            if (timedOut || canceled.isDone() || original.isCanceled() || seat.isCanceled()) {
                run.cancel();
            }
            start(run);
        } catch (RuntimeException fromAnEventListener) {
            onFailure(current, new IOException(fromAnEventListener));
        } finally {
            seat.leave();
        }
    }
}
