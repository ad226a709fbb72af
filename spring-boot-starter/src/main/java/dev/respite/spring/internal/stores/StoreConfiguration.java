package dev.respite.spring.internal.stores;

import dev.respite.internal.config.Key;
import dev.respite.jdbc.JdbcStore;
import dev.respite.limit.Store;
import dev.respite.redis.RedisStore;
import dev.respite.spring.internal.properties.RespiteProperties;
import dev.respite.spring.internal.properties.RespiteProperties.StoreType;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The store that {@code respite.store} names, unless the application has a {@link Store} bean. */
@Configuration(proxyBeanMethods = false)
public final class StoreConfiguration {
    private static final String REDIS_STORE = "dev.respite.redis.RedisStore";
    private static final String JDBC_STORE = "dev.respite.jdbc.JdbcStore";
    private static final Key STORE = new Key("respite.store");

    /** Reads the property as it is bound, so that no spelling of it leaves the store in memory. */
    private static @Nullable StoreType chosen(ConditionContext context) {
        return RespiteProperties.from(context.getEnvironment()).store();
    }

    static final class OnRedis implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return chosen(context) == StoreType.REDIS;
        }
    }

    static final class OnJdbc implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return chosen(context) == StoreType.JDBC;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnRedis.class)
    @ConditionalOnClass(name = REDIS_STORE)
    @ConditionalOnMissingBean(Store.class)
    static final class Redis {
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
    @Conditional(OnJdbc.class)
    @ConditionalOnClass(name = JDBC_STORE)
    @ConditionalOnMissingBean(Store.class)
    static final class Jdbc {
        /** It comes after Flyway and Liquibase, which may create its table, and which expect an empty schema at first. */
        @Bean
        @DependsOnDatabaseInitialization
        JdbcStore respiteJdbcStore(ObjectProvider<DataSource> dataSources, RespiteProperties properties) {
            DataSource dataSource = dataSources.getIfUnique();
            if (dataSource == null) {
                throw STORE.invalid(
                        "The JDBC store needs one DataSource bean, or a primary one. Set spring.datasource.url, or declare a JdbcStore bean");
            }
            JdbcStore.Builder builder = JdbcStore.builder(dataSource);
            Duration timeout = properties.jdbc().timeout();
            if (timeout != null) {
                new Key("respite.jdbc.timeout").check(() -> builder.timeout(timeout));
            }
            return STORE.check(builder::build);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnRedis.class)
    @ConditionalOnMissingClass(REDIS_STORE)
    @ConditionalOnMissingBean(Store.class)
    static final class RedisIsMissing {
        @Bean
        @SuppressWarnings("DoNotCallSuggester") // Spring calls it, and that stops the start.
        Store respiteRedisStore() {
            throw STORE.invalid("The Redis store needs the dependency dev.respite:respite-redis");
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnJdbc.class)
    @ConditionalOnMissingClass(JDBC_STORE)
    @ConditionalOnMissingBean(Store.class)
    static final class JdbcIsMissing {
        @Bean
        @SuppressWarnings("DoNotCallSuggester") // As above.
        Store respiteJdbcStore() {
            throw STORE.invalid("The JDBC store needs the dependency dev.respite:respite-jdbc");
        }
    }
}
