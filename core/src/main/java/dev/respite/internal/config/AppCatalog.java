package dev.respite.internal.config;

import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.Respite;
import dev.respite.platform.Budget;
import dev.respite.platform.Platform;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds what each entry of {@code respite.apps} describes. An error names the key at fault. */
public final class AppCatalog {
    private static final Key APPS = new Key("respite.apps");
    private static final Pattern LIMIT = Pattern.compile("\\d{1,18}|\\d{1,3}([,_ ]\\d{3}){1,5}");

    private final Map<String, AppEntry> apps;
    private final PlatformCatalog catalog;

    /** @param own platforms that the application has built in Java */
    public AppCatalog(Map<String, AppEntry> apps, Map<String, PlatformEntry> platforms, Stream<Platform> own) {
        this.apps = apps;
        this.catalog = new PlatformCatalog(
                own, platforms, apps.values().stream().map(AppEntry::platform).filter(Objects::nonNull));
    }

    public Set<String> names() {
        return apps.keySet();
    }

    /** A platform with the changes under {@code respite.platforms}, and without any app's budgets. */
    public Platform platformNamed(String name) {
        return catalog.named(name);
    }

    public GuardBuilder guard(String name) {
        AppEntry app = app(name);
        Key key = APPS.dot(name);
        GuardBuilder builder =
                Guard.builder(platform(name)).observeOnly(app.observeOnly()).waitThroughStops(app.waitThroughStops());
        key.check(() -> builder.name(name));
        key.dot("max-wait").check(() -> builder.maxWait(app.maxWait()));
        Integer reserve = app.reservePercent();
        if (reserve != null) {
            key.dot("reserve-percent").check(() -> builder.reservePercent(reserve));
        }
        if (!app.tenantWeights().isEmpty()) {
            builder.tenantWeights(new TenantWeights(key.dot("tenant-weights"), app.tenantWeights()));
        }
        return builder;
    }

    /** The parts for the app's annotations; none if it only observes, since they would retry and stop calls. */
    public Optional<Respite> parts(String name) {
        AppEntry app = app(name);
        Respite parts = APPS.dot(name)
                .dot("max-wait")
                .check(() -> Respite.of(platform(name)).withMaxWait(app.maxWait()));
        return app.observeOnly() ? Optional.empty() : Optional.of(parts);
    }

    /** The test for the URLs that an app's {@code hosts} name, if there is such an app and it has any. */
    public Optional<Predicate<URI>> hosts(String name) {
        AppEntry app = apps.get(name);
        if (app == null || app.hosts().isEmpty()) {
            return Optional.empty();
        }
        String[] hosts = app.hosts().toArray(String[]::new);
        return Optional.of(APPS.dot(name)
                .dot("hosts")
                .check(() -> Platform.builder("hosts").hosts(hosts).build())::serves);
    }

    private Platform platform(String name) {
        AppEntry app = app(name);
        Platform platform = catalog.named(APPS.dot(name).dot("platform"), app.platform());
        for (Map.Entry<String, String> budget : app.budgets().entrySet()) {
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

    private AppEntry app(String name) {
        return Objects.requireNonNull(apps.get(name), name);
    }
}
