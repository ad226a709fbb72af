package dev.respite.spring.internal;

import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.GuardListener;
import dev.respite.Respite;
import dev.respite.http.ReplyReader;
import dev.respite.internal.config.AppCatalog;
import dev.respite.limit.Store;
import dev.respite.platform.Platform;
import dev.respite.spring.GuardCustomizer;
import dev.respite.spring.internal.properties.RespiteProperties;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import java.net.URI;
import java.time.Clock;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;

/** Completes each app under {@code respite.apps} with the application's beans. */
public final class Apps {
    private final AppCatalog catalog;
    private final BeanFactory beans;
    final Clock clock;

    public Apps(RespiteProperties properties, BeanFactory beans) {
        this.beans = beans;
        this.catalog = new AppCatalog(properties.apps(), properties.platforms(), all(Platform.class));
        this.clock = beans.getBeanProvider(Clock.class).getIfUnique(Clock::systemUTC);
    }

    public Set<String> names() {
        return catalog.names();
    }

    /** The factory method of the app's bean. */
    public Guard guard(String name) {
        GuardBuilder builder = catalog.guard(name).clock(clock);
        beans.getBeanProvider(Store.class).ifAvailable(builder::store);
        beans.getBeanProvider(RetryRegistry.class).ifAvailable(builder::retryRegistry);
        beans.getBeanProvider(CircuitBreakerRegistry.class).ifAvailable(builder::circuitBreakerRegistry);
        beans.getBeanProvider(RateLimiterRegistry.class).ifAvailable(builder::rateLimiterRegistry);
        all(GuardListener.class).forEach(builder::listener);
        all(ReplyReader.class).forEach(builder::reader);
        all(GuardCustomizer.class).forEach(customizer -> customizer.customize(name, builder));
        return beans.getBean(GuardCloser.class).closeLast(builder.build());
    }

    /** The parts for the app's annotations, if it takes any. */
    public Optional<Respite> parts(String name) {
        Optional<Respite> parts = catalog.parts(name).map(own -> own.withClock(clock));
        for (ReplyReader reader : all(ReplyReader.class).toList()) {
            parts = parts.map(own -> own.withReader(reader));
        }
        return parts;
    }

    /** The test for the URLs that belong to a guard, which may be the application's own bean. */
    Predicate<URI> urlsOf(Guard guard) {
        return catalog.hosts(guard.name()).orElse(guard.platform()::serves);
    }

    private <T> Stream<T> all(Class<T> type) {
        return beans.getBeanProvider(type).orderedStream();
    }
}
