package dev.respite.spring.internal.resilience4j;

import static java.util.Objects.requireNonNull;

import dev.respite.Respite;
import dev.respite.spring.internal.Apps;
import dev.respite.spring.internal.clients.SpringReplyReader;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.env.Environment;

/**
 * Gives each app a platform-aware Retry and CircuitBreaker, before anyone else sees the registries. It wraps the final
 * configuration instead of being a customizer: a second customizer for a name stops the start, and a later {@code
 * wait-duration} would silently replace the platform's time.
 */
public final class RegistryTuner implements BeanPostProcessor {
    private static final Logger LOG = LoggerFactory.getLogger(RegistryTuner.class);

    /** The registries that the starter makes where Resilience4j's own Boot module is absent, and their keys. */
    private static final Map<String, String> OURS = Map.of(
            "respiteRetryRegistry", "retry",
            "respiteCircuitBreakerRegistry", "circuitbreaker",
            "respiteRateLimiterRegistry", "ratelimiter");

    private final ObjectProvider<Apps> apps;
    private final Resilience4jYaml yaml;

    public RegistryTuner(Environment environment, BeanFactory beans) {
        this.apps = beans.getBeanProvider(Apps.class);
        this.yaml = new Resilience4jYaml(environment, beans);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof RetryRegistry registry) {
            apps.getObject().names().forEach(app -> tune(registry, app));
        } else if (bean instanceof CircuitBreakerRegistry registry) {
            apps.getObject().names().forEach(app -> tune(registry, app));
        } else if (bean instanceof RateLimiterRegistry registry) {
            apps.getObject()
                    .names()
                    .forEach(app -> yaml.limiter(app).ifPresent(config -> registry.rateLimiter(app, config)));
        }
        String kind = OURS.get(name);
        if (kind != null) {
            warnOfStrangers(kind);
        }
        return bean;
    }

    /** It is no error, since the application may read such keys itself. */
    private void warnOfStrangers(String kind) {
        Set<String> names = apps.getObject().names();
        for (String stranger : yaml.strangers(kind, names)) {
            LOG.warn(
                    "resilience4j.{}.instances.{} has no effect: it names none of the apps {}, and Resilience4j's own Boot module is absent",
                    kind,
                    stranger,
                    names);
        }
    }

    // An instance is removed and added, not replaced, since most registry consumers subscribe in onEntryAdded alone.
    private void tune(RetryRegistry registry, String app) {
        Optional<RetryConfig> keys = yaml.retry(app);
        Optional<Retry> theirs = registry.remove(app);
        RetryConfig base = theirs.map(Retry::getRetryConfig)
                .or(() -> keys)
                .or(() -> registry.getConfiguration(app))
                .orElseGet(registry::getDefaultConfig);
        RetryConfig config =
                apps.getObject().parts(app).map(parts -> layer(parts, base)).orElse(base);
        registry.retry(app, config, theirs.map(Retry::getTags).orElse(Map.of()));
    }

    private void tune(CircuitBreakerRegistry registry, String app) {
        Optional<CircuitBreakerConfig> keys = yaml.breaker(app);
        Optional<CircuitBreaker> theirs = registry.remove(app);
        CircuitBreakerConfig base = theirs.map(CircuitBreaker::getCircuitBreakerConfig)
                .or(() -> keys)
                .or(() -> registry.getConfiguration(app))
                .orElseGet(registry::getDefaultConfig);
        CircuitBreakerConfig config =
                apps.getObject().parts(app).map(parts -> layer(parts, base)).orElse(base);
        registry.circuitBreaker(app, config, theirs.map(CircuitBreaker::getTags).orElse(Map.of()));
    }

    /** A limit that a guard has let through is no refusal, so not even a listed exception has it sent again. */
    private static RetryConfig layer(Respite parts, RetryConfig base) {
        RetryConfig.Builder<Object> timed = RetryConfig.from(base);
        if (hasStockInterval(base)) {
            timed.intervalBiFunction(parts.retryConfig().getIntervalBiFunction());
        }
        RetryConfig layered = parts.retryConfig(timed.build());
        Predicate<Object> results = requireNonNull(layered.getResultPredicate());
        return RetryConfig.from(layered)
                .retryOnResult(unlessGuarded(results))
                .retryOnException(unlessGuarded(layered.getExceptionPredicate()))
                .build();
    }

    /** Nor does it count as a failure: the guard knows whose limit it is, and the breaker is the whole app's. */
    private static CircuitBreakerConfig layer(Respite parts, CircuitBreakerConfig base) {
        CircuitBreakerConfig layered = parts.circuitBreakerConfig(base);
        return CircuitBreakerConfig.from(layered)
                .recordResult(unlessGuarded(layered.getRecordResultPredicate()))
                .recordException(unlessGuarded(layered.getRecordExceptionPredicate()))
                .transitionOnResult(either -> {
                    Object outcome = either.isLeft() ? either.getLeft() : either.get();
                    return (SpringReplyReader.isGuardedLimit(outcome) ? base : layered)
                            .getTransitionOnResult()
                            .apply(either);
                })
                .build();
    }

    /** The mark is looked at first, since the reader passes over such a reply as if it did not know its type. */
    private static <T> Predicate<T> unlessGuarded(Predicate<T> predicate) {
        return outcome -> !SpringReplyReader.isGuardedLimit(outcome) && predicate.test(outcome);
    }

    /** A wait-duration, even one of 500ms, leaves no plain interval function behind. */
    private static boolean hasStockInterval(RetryConfig config) {
        var interval = config.getIntervalFunction();
        return interval != null
                && IntStream.of(1, 2).allMatch(attempt -> interval.apply(attempt) == RetryConfig.DEFAULT_WAIT_DURATION);
    }
}
