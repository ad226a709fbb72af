package dev.respite.internal.config;

import dev.respite.internal.config.PlatformEntry.BudgetEntry;
import dev.respite.internal.config.PlatformEntry.WindowEntry;
import dev.respite.platform.Budget;
import dev.respite.platform.Field;
import dev.respite.platform.Platform;
import dev.respite.platform.PlatformBuilder;
import dev.respite.platform.Platforms;
import dev.respite.platform.Rule;
import dev.respite.platform.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The platforms that an app can name: the built-in ones, then the application's own in their place, then the properties on top. */
final class PlatformCatalog {
    private final Map<String, Platform> platforms = new LinkedHashMap<>();
    private final List<String> used = new ArrayList<>();

    /** @param named the platforms that apps name */
    PlatformCatalog(Stream<Platform> own, Map<String, PlatformEntry> definitions, Stream<String> named) {
        named.forEach(used::add);
        definitions.values().stream()
                .map(PlatformEntry::base)
                .filter(Objects::nonNull)
                .forEach(used::add);
        Stream.concat(Platforms.all().stream(), own).forEach(platform -> put(platform.name(), platform));
        // Variants come last, so that each inherits the changes to its base.
        definitions.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getValue().base() != null))
                .forEach(entry -> put(entry.getKey(), define(entry.getKey(), entry.getValue())));
    }

    private void put(String name, Platform platform) {
        platforms.put(Spelling.find(platforms.keySet(), name).orElse(name), platform);
    }

    /** The platform that a property names. */
    Platform named(Key key, @Nullable String name) {
        String given = key.require(name, "one of: " + String.join(", ", platforms.keySet()));
        return key.check(() -> named(given));
    }

    Platform named(String name) {
        return find(name)
                .orElseThrow(() -> new IllegalArgumentException(
                        "Unknown platform '" + name + "'. Valid values: " + String.join(", ", platforms.keySet())));
    }

    private Optional<Platform> find(String name) {
        return Spelling.find(platforms.keySet(), name).map(platforms::get);
    }

    private Platform define(String name, PlatformEntry definition) {
        Key key = new Key("respite.platforms").dot(name);
        Platform platform = start(key, name, definition);
        for (Map.Entry<String, BudgetEntry> budget : definition.budgets().entrySet()) {
            platform =
                    platform.with(budget(key.dot("budgets").dot(budget.getKey()), budget.getKey(), budget.getValue()));
        }
        for (Map.Entry<String, WindowEntry> window : definition.windows().entrySet()) {
            platform =
                    withWindow(platform, key.dot("windows").dot(window.getKey()), window.getKey(), window.getValue());
        }
        return RuleEntries.apply(platform, key.dot("rules"), definition.rules());
    }

    private Platform start(Key key, String name, PlatformEntry definition) {
        Platform base = definition.base() == null ? find(name).orElse(null) : named(key.dot("base"), definition.base());
        if (base == null) {
            if (definition.hosts().isEmpty() && Spelling.find(used, name).isEmpty()) {
                // Most likely a misspelt name, whose rules would otherwise be dropped in silence.
                throw key.dot("hosts")
                        .invalid(
                                "A new platform that no app uses needs hosts. To change an existing one, use one of these names: "
                                        + String.join(", ", platforms.keySet()));
            }
            PlatformBuilder builder = key.check(() -> Platform.builder(name));
            key.dot("hosts").check(() -> builder.hosts(definition.hosts().toArray(String[]::new)));
            key.dot("routes").check(() -> builder.routes(definition.routes().toArray(String[]::new)));
            return (definition.perHost() ? builder.perHost() : builder).build();
        }
        if (!definition.hosts().isEmpty()) {
            throw key.dot("hosts").invalid("'" + base + "' has its hosts. Set others in respite.apps.<name>.hosts");
        }
        if (definition.perHost() || !definition.routes().isEmpty()) {
            throw key.dot(definition.perHost() ? "per-host" : "routes")
                    .invalid("Only a new platform takes it, and '" + base + "' exists");
        }
        return base;
    }

    private static Budget budget(Key key, String name, BudgetEntry entry) {
        long limit = key.dot("limit").require(entry.limit(), "the number of calls");
        Duration window = entry.window();
        String midnight = entry.midnight();
        Budget budget;
        if (window != null && midnight == null) {
            budget = key.check(() -> Budget.sliding(name, limit, window));
        } else if (midnight != null && window == null) {
            budget = key.check(() -> Budget.daily(name, limit, RuleParts.zone(key.dot("midnight"), midnight)));
        } else {
            throw key.invalid("Give exactly one of window and midnight");
        }
        return budget.per(RuleParts.bucket(key, entry.scope(), entry.group(), entry.target()));
    }

    private static Platform withWindow(Platform platform, Key key, String name, WindowEntry entry) {
        Field limit = entry.limit() == null ? null : RuleParts.header(key.dot("limit"), entry.limit());
        Field remaining = RuleParts.header(
                key.dot("remaining"), key.dot("remaining").require(entry.remaining(), "a header's name"));
        Timing reset =
                RuleParts.timing(key.dot("reset"), key.dot("reset").require(entry.reset(), "a header and its unit"));
        Budget reported = key.check(() -> Budget.reported(name, limit, remaining, reset))
                .per(RuleParts.bucket(key, entry.scope(), entry.group(), entry.target()));
        Budget window = RuleParts.signal(key.dot("when"), entry.when())
                .map(reported::when)
                .orElse(reported);
        // Only a builder makes the rule that watches a window.
        Rule spent = key.check(() -> Platform.builder(platform.name())
                .window(entry.kind(), window)
                .build()
                .rule(platform.name() + '.' + window.name()));
        return platform.with(window).with(spent);
    }
}
