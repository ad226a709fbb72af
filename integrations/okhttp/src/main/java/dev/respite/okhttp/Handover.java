package dev.respite.okhttp;

import static java.util.Objects.requireNonNull;

import dev.respite.Guard;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import okhttp3.Call;
import okhttp3.EventListener;
import okhttp3.Interceptor;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Carries {@link Guard#context()} from the thread that enqueues a call to the dispatcher's thread. The event listener
 * and its factory are the only hooks that OkHttp runs on the former. As the first interceptor, it also has a derived
 * client's call adopted before anything is sent.
 */
final class Handover implements EventListener.Factory, Interceptor {
    private final EventListener.Factory theirs;

    /** Weak, because a call may be made and never run. */
    private final Map<Call, Origin> origins = Collections.synchronizedMap(new WeakHashMap<>());

    private final EventListener atStart = new EventListener() {
        @Override
        public void callStart(Call call) {
            remember(call);
        }
    };

    private record Origin(Thread thread, Executor context) {}

    private Handover(EventListener.Factory theirs) {
        this.theirs = theirs;
    }

    static Handover around(EventListener.Factory factory) {
        return factory instanceof Handover handover ? handover : new Handover(factory);
    }

    @Override
    public EventListener create(Call call) {
        EventListener listener = theirs.create(call);
        if (listener.equals(EventListener.NONE)) {
            return atStart;
        }
        // OkHttp 4 cannot join two listeners, so the place where the call is made has to do.
        remember(call);
        return listener;
    }

    private void remember(Call call) {
        origins.put(call, new Origin(Thread.currentThread(), Guard.context()));
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        ResumableCall.adopt(chain.call());
        Origin origin = origins.remove(chain.call());
        if (origin == null || origin.thread.equals(Thread.currentThread())) {
            return chain.proceed(chain.request());
        }
        Rest rest = new Rest(chain);
        origin.context.execute(rest);
        if (rest.failure != null) {
            throw rest.failure;
        }
        return requireNonNull(rest.response);
    }

    /** The rest of the chain as a task, which a context runs on the spot. */
    private static final class Rest implements Runnable {
        private final Chain chain;
        private @Nullable Response response;
        private @Nullable IOException failure;

        Rest(Chain chain) {
            this.chain = chain;
        }

        @Override
        public void run() {
            try {
                response = chain.proceed(chain.request());
            } catch (IOException e) {
                failure = e;
            }
        }
    }
}
