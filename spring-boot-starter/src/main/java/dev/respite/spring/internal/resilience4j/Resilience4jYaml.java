package dev.respite.spring.internal.resilience4j;

import dev.respite.internal.config.Key;
import dev.respite.internal.config.Spelling;
import dev.respite.spring.internal.properties.StrictBinder;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.common.CompositeCustomizer;
import io.github.resilience4j.common.CustomizerWithName;
import io.github.resilience4j.common.circuitbreaker.configuration.CircuitBreakerConfigCustomizer;
import io.github.resilience4j.common.circuitbreaker.configuration.CommonCircuitBreakerConfigurationProperties;
import io.github.resilience4j.common.ratelimiter.configuration.CommonRateLimiterConfigurationProperties;
import io.github.resilience4j.common.ratelimiter.configuration.RateLimiterConfigCustomizer;
import io.github.resilience4j.common.retry.configuration.CommonRetryConfigurationProperties;
import io.github.resilience4j.common.retry.configuration.RetryConfigCustomizer;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.retry.RetryConfig;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Reads an app's {@code resilience4j.*} keys with Resilience4j's own classes, so they mean what they mean there. */
final class Resilience4jYaml {
    private final Environment environment;
    private final BeanFactory beans;

    Resilience4jYaml(Environment environment, BeanFactory beans) {
        this.environment = environment;
        this.beans = beans;
    }

    /** The app's configuration, unless no key or customizer speaks of it. */
    Optional<RetryConfig> retry(String app) {
        var section = new Section<>("retry", CommonRetryConfigurationProperties.InstanceProperties.class);
        var all = section.bind(CommonRetryConfigurationProperties.class);
        var own = section.instance(app, all.getInstances(), all.getConfigs(), instance -> instance.getBaseConfig());
        var customizers = customizers(RetryConfigCustomizer.class);
        return own != null
                        || all.getConfigs().containsKey("default")
                        || customizers.getCustomizer(app).isPresent()
                ? Optional.of(section.create(app, () -> all.createRetryConfig(own, customizers, app)))
                : Optional.empty();
    }

    /** As {@link #retry}. */
    Optional<CircuitBreakerConfig> breaker(String app) {
        var section =
                new Section<>("circuitbreaker", CommonCircuitBreakerConfigurationProperties.InstanceProperties.class);
        var all = section.bind(CommonCircuitBreakerConfigurationProperties.class);
        var own = section.instance(app, all.getInstances(), all.getConfigs(), instance -> instance.getBaseConfig());
        var customizers = customizers(CircuitBreakerConfigCustomizer.class);
        return own != null
                        || all.getConfigs().containsKey("default")
                        || customizers.getCustomizer(app).isPresent()
                ? Optional.of(section.create(app, () -> all.createCircuitBreakerConfig(app, own, customizers)))
                : Optional.empty();
    }

    /** A default configuration alone paces no app. */
    Optional<RateLimiterConfig> limiter(String app) {
        var section = new Section<>("ratelimiter", CommonRateLimiterConfigurationProperties.InstanceProperties.class);
        var all = section.bind(CommonRateLimiterConfigurationProperties.class);
        var own = section.instance(app, all.getInstances(), all.getConfigs(), instance -> instance.getBaseConfig());
        var customizers = customizers(RateLimiterConfigCustomizer.class);
        return own != null || customizers.getCustomizer(app).isPresent()
                ? Optional.of(section.create(app, () -> all.createRateLimiterConfig(own, customizers, app)))
                : Optional.empty();
    }

    /** The names under {@code instances} that are no app's. */
    List<String> strangers(String kind, Set<String> apps) {
        return Binder.get(environment)
                .bind("resilience4j." + kind + ".instances", Bindable.mapOf(String.class, Object.class))
                .orElse(Map.of())
                .keySet()
                .stream()
                .filter(name -> Spelling.find(apps, name).isEmpty())
                .toList();
    }

    private <C extends CustomizerWithName> CompositeCustomizer<C> customizers(Class<C> type) {
        return new CompositeCustomizer<>(
                beans.getBeanProvider(type).orderedStream().toList());
    }

    /** The keys of one kind of instance. */
    private final class Section<I> {
        private final Key key;
        private final Class<I> type;

        Section(String kind, Class<I> type) {
            this.key = new Key("resilience4j").dot(kind);
            this.type = type;
        }

        <P> P bind(Class<P> properties) {
            return Binder.get(environment).bindOrCreate(key.name(), properties);
        }

        /** The app's instance. Resilience4j drops a key that it does not know, so those that reach the app are checked. */
        @Nullable
        I instance(String app, Map<String, I> instances, Map<String, I> configs, Function<I, @Nullable String> baseOf) {
            StrictBinder strict = new StrictBinder(environment);
            strict.rejectUnknownKeys(key.dot("instances").dot(app).name(), type);
            strict.rejectUnknownKeys(key.dot("backends").dot(app).name(), type);
            strict.rejectUnknownKeys(key.dot("configs.default").name(), type);
            I own = Spelling.find(instances.keySet(), app).map(instances::get).orElse(null);
            Key at = key.dot("instances").dot(app);
            Set<String> seen = new HashSet<>();
            for (I next = own; next != null; ) {
                String base = baseOf.apply(next);
                if (base == null || base.isEmpty()) {
                    break;
                }
                strict.rejectUnknownKeys(key.dot("configs").dot(base).name(), type);
                if (!configs.containsKey(base) || !seen.add(base)) {
                    throw at.dot("base-config")
                            .invalid("'" + base + "' is unknown, or its own base. Valid values: " + configs.keySet());
                }
                at = key.dot("configs").dot(base);
                next = configs.get(base);
            }
            return own;
        }

        <C> C create(String app, Supplier<C> config) {
            try {
                return key.dot("instances").dot(app).check(config);
            } catch (NoSuchMethodError e) {
                throw new IllegalStateException(
                        "Resilience4j's jars have different versions. Import io.github.resilience4j:resilience4j-bom, 2.3.0 or later, to give them one",
                        e);
            }
        }
    }
}
