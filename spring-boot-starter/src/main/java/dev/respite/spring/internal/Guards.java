package dev.respite.spring.internal;

import dev.respite.Guard;
import dev.respite.internal.config.Spelling;
import dev.respite.spring.RespiteAttributes;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.util.function.SingletonSupplier;

/** Every {@link Guard} bean by its name, the application's own included. */
public final class Guards implements SmartInitializingSingleton {
    private static final Logger LOG = LoggerFactory.getLogger(Guards.class);

    private final ObjectProvider<Guard> beans;
    private final SingletonSupplier<Apps> apps;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    /** Found late, since a guard may depend on a bean that needs an HTTP client. */
    private volatile @Nullable List<Entry> entries;

    private record Entry(Guard guard, Predicate<URI> urls) {}

    public Guards(ObjectProvider<Guard> beans, ObjectProvider<Apps> apps) {
        this.beans = beans;
        this.apps = SingletonSupplier.of(apps::getObject);
    }

    @Override
    public void afterSingletonsInstantiated() {
        entries = load();
    }

    private List<Entry> load() {
        return beans.stream()
                .distinct()
                .map(guard -> new Entry(guard, apps.obtain().urlsOf(guard)))
                .toList();
    }

    private List<Entry> entries() {
        List<Entry> known = entries;
        return known == null ? load() : known;
    }

    public List<Guard> all() {
        return entries().stream().map(Entry::guard).toList();
    }

    public Clock clock() {
        return apps.obtain().clock;
    }

    /** The guard of this name in any spelling, or an {@link IllegalArgumentException} that lists the names. */
    public Guard named(String app) {
        List<Guard> all = all();
        return all.stream()
                .filter(guard -> guard.name().equals(app))
                .findFirst()
                .or(() -> all.stream()
                        .filter(guard -> Spelling.uniform(guard.name()).equals(Spelling.uniform(app)))
                        .findFirst())
                .orElseThrow(
                        () -> new IllegalArgumentException("Unknown app '" + app + "'. Valid values: " + names(all)));
    }

    /** The guard that a request names, or else the only one that serves its URL. */
    @Nullable
    public Guard of(URI uri, Map<String, Object> attributes) {
        Object app = attributes.get(RespiteAttributes.APP);
        if (app != null) {
            return named(app.toString());
        }
        List<Guard> serving = entries().stream()
                .filter(entry -> entry.urls().test(uri))
                .map(Entry::guard)
                .toList();
        if (serving.size() > 1 && warned.add(names(serving))) {
            LOG.warn(
                    "Calls to {} are not guarded, since they fit several apps: {}. Name one in the request attribute {}",
                    uri.getHost(),
                    names(serving),
                    RespiteAttributes.APP);
        }
        return serving.size() == 1 ? serving.get(0) : null;
    }

    private static String names(List<Guard> guards) {
        return guards.stream().map(Guard::name).collect(Collectors.joining(", "));
    }
}
