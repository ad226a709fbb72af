package dev.respite.internal.resilience4j;

import dev.respite.Respite;
import dev.respite.internal.Faults;
import dev.respite.limit.Block;
import dev.respite.platform.Platform;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A guard's use of the {@link Retry} of its name. The guard decides what is sent again; the Retry supplies attempts and
 * the fallback interval, and is told what happened so that its events and metrics fire. Nothing here sleeps.
 */
public final class RetryReporter implements AutoCloseable {
    /** Supplies the defaults to guards without a registry. Nobody can listen to it, so it is told nothing. */
    private static final Retry UNLISTED = Retry.of("respite", Intervals.DEFAULT_RETRY);

    /** The wait in milliseconds after each attempt, for a refusal that states no time. */
    public final IntToLongFunction interval;

    private final @Nullable RegistryEntry<Retry> entry;
    private final Retry retry;
    private final RetryConfig config;

    /** A context that no refusal ever touches has no state, so every healthy call can share it. */
    private final Retry.AsyncContext<Object> untouched;

    public RetryReporter(String app, Platform platform, @Nullable RetryRegistry registry) {
        Resilience4jVersion.requireSupported();
        entry = registry == null
                ? null
                : RegistryEntry.use(
                        registry,
                        app,
                        () -> registry.retry(
                                app,
                                Respite.of(platform)
                                        .retryConfig(Intervals.doublingUnlessTuned(registry.getDefaultConfig()))));
        retry = entry == null ? UNLISTED : entry.instance();
        config = retry.getRetryConfig();
        untouched = retry.asyncContext();
        interval = Intervals.byAttempt(config);
    }

    public int maxAttempts() {
        return config.getMaxAttempts();
    }

    public Retry.AsyncContext<Object> newContext() {
        return retry.asyncContext();
    }

    public void succeeded(Retry.@Nullable AsyncContext<Object> context) {
        if (entry == null) {
            return;
        }
        try {
            (context == null ? untouched : context).onComplete();
        } catch (RuntimeException e) {
            Faults.log("a Retry's event consumer", e);
        }
    }

    /** A refusal that is retried after the wait, or that used the last attempt. */
    public void refused(Retry.AsyncContext<Object> context, Block block, long waitMillis) {
        report(context, new RefusedCall(block.toString(), waitMillis), true);
    }

    /** A refusal that goes back to the caller with attempts to spare. */
    public void gaveUp(Block block) {
        report(untouched, new RefusedCall(block.toString(), -1), false);
    }

    public void failed(Throwable failure) {
        report(untouched, Faults.withoutMessage(failure), false);
    }

    private void report(Retry.AsyncContext<Object> context, Throwable what, boolean retryable) {
        if (entry == null) {
            return;
        }
        try {
            // A Retry that the user built may retry everything, and would announce a retry that never comes.
            if (retryable || !config.getExceptionPredicate().test(what)) {
                context.onError(what);
            }
        } catch (RuntimeException e) {
            Faults.log("a Retry's event consumer", e);
        }
    }

    /** Takes the Retry out of the registry, unless the user put it there or another guard still uses it. */
    @Override
    public void close() {
        if (entry != null) {
            entry.release();
        }
    }
}
