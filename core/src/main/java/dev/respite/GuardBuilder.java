package dev.respite;

import static java.util.Objects.requireNonNull;

import dev.respite.http.ReplyReader;
import dev.respite.internal.execution.Engine;
import dev.respite.internal.execution.Settings;
import dev.respite.internal.replies.Replies;
import dev.respite.limit.Store;
import dev.respite.platform.Budget;
import dev.respite.platform.Platform;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Configures a {@link Guard}. Every setting has a default, and a bad one fails at once. */
public final class GuardBuilder {
    private static final Pattern NAME = Pattern.compile("[^\\p{C}\\p{Zl}\\p{Zp}]{1,100}");

    private Platform platform;
    private String name;
    private Clock clock = Clock.systemUTC();
    private long maxWait = 10_000;
    private boolean waitsThroughStops;
    private int reservePercent = 20;
    private ToDoubleFunction<String> tenantWeights = tenant -> 1;
    private boolean observeOnly;
    private Replies replies = Replies.INSTALLED;
    private final List<GuardListener> listeners = new ArrayList<>();
    private @Nullable Store store;
    private @Nullable Function<Duration, ? extends CompletionStage<?>> timer;
    private @Nullable RetryRegistry retryRegistry;
    private @Nullable CircuitBreakerRegistry circuitBreakerRegistry;
    private @Nullable RateLimiterRegistry rateLimiterRegistry;

    GuardBuilder(Platform platform) {
        this.platform = requireNonNull(platform, "platform");
        this.name = platform.name();
    }

    /** The app's name in logs, stores and Resilience4j's registries; the platform's by default. */
    public GuardBuilder name(String name) {
        if (!NAME.matcher(name.strip()).matches()) {
            throw new IllegalArgumentException("A guard's name must be 1 to 100 printable characters");
        }
        this.name = name.strip();
        return this;
    }

    public GuardBuilder clock(Clock clock) {
        this.clock = requireNonNull(clock, "clock");
        return this;
    }

    /** How long one {@code execute} may wait in all; 10 s by default. */
    public GuardBuilder maxWait(Duration maxWait) {
        this.maxWait = Respite.waitMillis(maxWait);
        return this;
    }

    /**
     * For a batch job: lets {@code execute} also sit out a stop whose end is known, such as YouTube's midnight, if that
     * is within {@code maxWait}. A stop whose end is a guess is never waited for.
     */
    public GuardBuilder waitThroughStops(boolean wait) {
        this.waitsThroughStops = wait;
        return this;
    }

    /** Where blocks and budgets are kept; in this guard's own memory by default. */
    public GuardBuilder store(Store store) {
        this.store = requireNonNull(store, "store");
        return this;
    }

    /** The Retry of the guard's name supplies attempts and the fallback interval. It is created if it is missing. */
    public GuardBuilder retryRegistry(RetryRegistry registry) {
        this.retryRegistry = requireNonNull(registry, "registry");
        return this;
    }

    /** App-wide blocks open breakers here, and forcing the one of the guard's name open stops the guard. */
    public GuardBuilder circuitBreakerRegistry(CircuitBreakerRegistry registry) {
        this.circuitBreakerRegistry = requireNonNull(registry, "registry");
        return this;
    }

    /** The RateLimiter of the guard's name, if there is one, paces the whole app. */
    public GuardBuilder rateLimiterRegistry(RateLimiterRegistry registry) {
        this.rateLimiterRegistry = requireNonNull(registry, "registry");
        return this;
    }

    /** States or overrides the limit of one of the platform's budgets, such as YouTube's {@code units}. */
    public GuardBuilder budget(String name, long limit) {
        return budget(platform.budget(name).limit(limit));
    }

    /** Adds a budget of your own, or replaces the one with its name. */
    public GuardBuilder budget(Budget budget) {
        platform = platform.with(budget);
        return this;
    }

    public GuardBuilder withoutBudget(String name) {
        platform = platform.withoutBudget(name);
        return this;
    }

    /** How much of every budget background calls leave, rounded down; 20% by default. */
    public GuardBuilder reservePercent(int percent) {
        if (percent < 0 || percent > 99) {
            throw new IllegalArgumentException("The reserve must be from 0 to 99 percent, not " + percent);
        }
        this.reservePercent = percent;
        return this;
    }

    /**
     * Gives each tenant's weight, by its id; 1 by default. Of two tenants with a backlog, one of twice the weight gets
     * twice as much of an app-wide limit. The function is asked for each call, so it must be quick.
     */
    public GuardBuilder tenantWeights(ToDoubleFunction<String> weights) {
        this.tenantWeights = requireNonNull(weights, "weights");
        return this;
    }

    /** Reports what it would hold back, but sends every call once and hands every reply to the caller. */
    public GuardBuilder observeOnly(boolean observeOnly) {
        this.observeOnly = observeOnly;
        return this;
    }

    /** Adds a listener. */
    public GuardBuilder listener(GuardListener listener) {
        listeners.add(requireNonNull(listener, "listener"));
        return this;
    }

    /** Adds a reader for one more client's responses or exceptions. */
    public GuardBuilder reader(ReplyReader reader) {
        replies = replies.with(reader);
        return this;
    }

    /** Replaces real waiting, for tests on a settable clock: the stage completes when the time has passed. */
    public GuardBuilder timer(Function<Duration, ? extends CompletionStage<?>> timer) {
        this.timer = requireNonNull(timer, "timer");
        return this;
    }

    public Guard build() {
        return new Guard(new Engine(new Settings(
                name,
                platform,
                clock,
                maxWait,
                waitsThroughStops,
                reservePercent,
                tenantWeights,
                observeOnly,
                store == null ? Store.inMemory() : store,
                replies,
                List.copyOf(listeners),
                timer,
                retryRegistry,
                circuitBreakerRegistry,
                rateLimiterRegistry)));
    }
}
