package dev.respite.internal.execution;

import dev.respite.GuardListener;
import dev.respite.internal.replies.Replies;
import dev.respite.limit.Store;
import dev.respite.platform.Platform;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A guard's settings, as its builder has checked them. */
public record Settings(
        String name,
        Platform platform,
        Clock clock,
        long maxWait,
        boolean waitsThroughStops,
        int reservePercent,
        ToDoubleFunction<String> tenantWeights,
        boolean observeOnly,
        Store store,
        Replies replies,
        List<GuardListener> listeners,
        @Nullable Function<Duration, ? extends CompletionStage<?>> timer,
        @Nullable RetryRegistry retryRegistry,
        @Nullable CircuitBreakerRegistry circuitBreakerRegistry,
        @Nullable RateLimiterRegistry rateLimiterRegistry) {}
