package dev.respite.spring.internal.stores;

import dev.respite.internal.config.Key;
import dev.respite.limit.Store;
import dev.respite.redis.RedisStore;
import dev.respite.spring.internal.properties.RespiteProperties;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The store for {@code respite.store: redis}, and the meter of any Redis store. */
@Configuration(proxyBeanMethods = false)
public final class RedisConfiguration {
    private static final String REDIS_STORE = "dev.respite.redis.RedisStore";

    /** Reads the property as it is bound, so that no spelling of it leaves the store in memory. */
    static final class Chosen implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return RespiteProperties.from(context.getEnvironment()).store() == RespiteProperties.StoreType.REDIS;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(Chosen.class)
    @ConditionalOnClass(name = REDIS_STORE)
    @ConditionalOnMissingBean(Store.class)
    static final class Connected {
        @Bean
        RedisConnector respiteRedisConnector(Environment environment, BeanFactory beans) {
            return new RedisConnector(environment, beans);
        }

        @Bean
        RedisStore respiteRedisStore(RedisConnector connector, RespiteProperties properties) {
            return connector.connect(properties.redis());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(Chosen.class)
    @ConditionalOnMissingClass(REDIS_STORE)
    @ConditionalOnMissingBean(Store.class)
    static final class Missing {
        @Bean
        @SuppressWarnings("DoNotCallSuggester") // Spring calls it, and that stops the start.
        Store respiteRedisStore() {
            throw new Key("respite.store").invalid("The Redis store needs the dependency dev.respite:respite-redis");
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {REDIS_STORE, "io.micrometer.core.instrument.MeterRegistry"})
    static final class Metrics {
        @Bean
        SmartInitializingSingleton respiteRedisMeter(
                ObjectProvider<Store> stores, ObjectProvider<MeterRegistry> registries) {
            return () -> {
                if (stores.getIfUnique() instanceof RedisStore store) {
                    registries.ifUnique(
                            registry -> Gauge.builder("respite.store.available", () -> store.isAvailable() ? 1 : 0)
                                    .description("1 while Redis is in use, 0 while calls go on from local state")
                                    .register(registry));
                }
            };
        }
    }
}
