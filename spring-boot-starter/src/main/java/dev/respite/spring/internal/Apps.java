package dev.respite.spring.internal;

import static java.util.Objects.requireNonNull;

import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.GuardListener;
import dev.respite.Respite;
import dev.respite.http.ReplyReader;
import dev.respite.limit.Store;
import dev.respite.platform.Budget;
import dev.respite.platform.Platform;
import dev.respite.spring.GuardCustomizer;
import dev.respite.spring.internal.properties.Key;
import dev.respite.spring.internal.properties.PlatformCatalog;
import dev.respite.spring.internal.properties.RespiteProperties;
import dev.respite.spring.internal.properties.RespiteProperties.App;
import dev.respite.spring.internal.properties.Spelling;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import java.net.URI;
import java.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;

/** Builds what each entry of {@code respite.apps} describes, from its properties and the application's beans. */
public final class Apps {
    private static final Key APPS = new Key("respite.apps");
    private static final Pattern LIMIT = Pattern.compile("\\d{1,18}|\\d{1,3}([,_ ]\\d{3}){1,5}");

    private final Map<String, App> apps;
    private final BeanFactory beans;
    private final PlatformCatalog catalog;
    final Clock clock;

    public Apps(RespiteProperties properties, BeanFactory beans) {
        this.apps = properties.apps();
        this.beans = beans;
        this.catalog = new PlatformCatalog(
                all(Platform.class),
                properties.platforms(),
                apps.values().stream().map(App::platform).filter(Objects::nonNull));
        this.clock = beans.getBeanProvider(Clock.class).getIfUnique(Clock::systemUTC);
    }

    public Set<String> names() {
        return apps.keySet();
    }

    /** The factory method of the app's bean. */
    public Guard guard(String name) {
        App app = app(name);
        Key key = APPS.dot(name);
        GuardBuilder builder = Guard.builder(platform(name)).clock(clock);
        key.check(() -> builder.name(name));
        key.dot("max-wait").check(() -> builder.maxWait(app.maxWait()));
        Integer reserve = app.reservePercent();
        if (reserve != null) {
            key.dot("reserve-percent").check(() -> builder.reservePercent(reserve));
        }
        builder.observeOnly(app.observeOnly());
        beans.getBeanProvider(Store.class).ifAvailable(builder::store);
        beans.getBeanProvider(RetryRegistry.class).ifAvailable(builder::retryRegistry);
        beans.getBeanProvider(CircuitBreakerRegistry.class).ifAvailable(builder::circuitBreakerRegistry);
        beans.getBeanProvider(RateLimiterRegistry.class).ifAvailable(builder::rateLimiterRegistry);
        all(GuardListener.class).forEach(builder::listener);
        all(ReplyReader.class).forEach(builder::reader);
        all(GuardCustomizer.class).forEach(customizer -> customizer.customize(name, builder));
        return builder.build();
    }

    /** The parts for the app's annotations; none if it only observes, since they would retry and stop calls. */
    public Optional<Respite> parts(String name) {
        App app = app(name);
        Respite parts = APPS.dot(name)
                .dot("max-wait")
                .check(() -> Respite.of(platform(name)).withClock(clock).withMaxWait(app.maxWait()));
        for (ReplyReader reader : all(ReplyReader.class).toList()) {
            parts = parts.withReader(reader);
        }
        return app.observeOnly() ? Optional.empty() : Optional.of(parts);
    }

    /** The test for the URLs that belong to a guard, which may be the application's own bean. */
    Predicate<URI> urlsOf(Guard guard) {
        App app = apps.get(guard.name());
        if (app == null || app.hosts().isEmpty()) {
            return guard.platform()::serves;
        }
        String[] hosts = app.hosts().toArray(String[]::new);
        return APPS.dot(guard.name())
                .dot("hosts")
                .check(() -> Platform.builder("hosts").hosts(hosts).build())::serves;
    }

    private Platform platform(String name) {
        App app = app(name);
        Platform platform = catalog.named(APPS.dot(name).dot("platform"), app.platform());
        for (Map.Entry<String, String> budget : Spelling.distinct(app.budgets()).entrySet()) {
            Platform before = platform;
            platform = APPS.dot(name)
                    .dot("budgets")
                    .dot(budget.getKey())
                    .check(() -> withLimit(
                            before,
                            // Boot reads the variable's APP_DAY as app.day.
                            before.budget(budget.getKey().replace('.', '-')),
                            budget.getValue().strip()));
        }
        return platform;
    }

    private static Platform withLimit(Platform platform, Budget budget, String limit) {
        // YAML reads a bare off as false.
        if (limit.equalsIgnoreCase("off") || limit.equalsIgnoreCase("false")) {
            return platform.withoutBudget(budget.name());
        }
        if (!LIMIT.matcher(limit).matches()) {
            throw new IllegalArgumentException(
                    "'" + limit + "' is not a limit. Give a whole number above zero, or off");
        }
        return platform.with(budget.limit(Long.parseLong(limit.replaceAll("\\D", ""))));
    }

    private App app(String name) {
        return requireNonNull(apps.get(name), name);
    }

    private <T> Stream<T> all(Class<T> type) {
        return beans.getBeanProvider(type).orderedStream();
    }
}
