package dev.respite.spring;

import dev.respite.Guard;
import dev.respite.internal.resilience4j.Resilience4jVersion;
import dev.respite.spring.internal.Apps;
import dev.respite.spring.internal.GuardCloser;
import dev.respite.spring.internal.GuardRegistrar;
import dev.respite.spring.internal.Guards;
import dev.respite.spring.internal.actuator.OperationsConfiguration;
import dev.respite.spring.internal.clients.ClientsConfiguration;
import dev.respite.spring.internal.properties.RespiteProperties;
import dev.respite.spring.internal.resilience4j.RegistryTuner;
import dev.respite.spring.internal.stores.StoreConfiguration;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Makes a {@link Guard} bean of each entry under {@code respite.apps}, and wires it into clients and operations. */
@AutoConfiguration(
        afterName = {
            "io.github.resilience4j.springboot3.retry.autoconfigure.RetryAutoConfiguration",
            "io.github.resilience4j.springboot3.circuitbreaker.autoconfigure.CircuitBreakerAutoConfiguration",
            "io.github.resilience4j.springboot3.ratelimiter.autoconfigure.RateLimiterAutoConfiguration",
            "io.github.resilience4j.springboot.retry.autoconfigure.RetryAutoConfiguration",
            "io.github.resilience4j.springboot.circuitbreaker.autoconfigure.CircuitBreakerAutoConfiguration",
            "io.github.resilience4j.springboot.ratelimiter.autoconfigure.RateLimiterAutoConfiguration"
        })
@Import({GuardRegistrar.class, ClientsConfiguration.class, OperationsConfiguration.class, StoreConfiguration.class})
public final class RespiteAutoConfiguration {
    RespiteAutoConfiguration() {}

    @Bean
    RespiteProperties respiteProperties(Environment environment) {
        return RespiteProperties.from(environment);
    }

    @Bean
    Apps respiteApps(RespiteProperties properties, BeanFactory beans) {
        return new Apps(properties, beans);
    }

    @Bean
    Guards respiteGuards(ObjectProvider<Guard> guards, ObjectProvider<Apps> apps) {
        return new Guards(guards, apps);
    }

    @Bean
    static GuardCloser respiteGuardCloser() {
        return new GuardCloser();
    }

    @Bean
    static RegistryTuner respiteRegistryTuner(Environment environment, BeanFactory beans) {
        Resilience4jVersion.requireSupported();
        return new RegistryTuner(environment, beans);
    }

    @Bean
    @ConditionalOnMissingBean
    RetryRegistry respiteRetryRegistry() {
        return RetryRegistry.ofDefaults();
    }

    @Bean
    @ConditionalOnMissingBean
    CircuitBreakerRegistry respiteCircuitBreakerRegistry() {
        return CircuitBreakerRegistry.ofDefaults();
    }

    @Bean
    @ConditionalOnMissingBean
    RateLimiterRegistry respiteRateLimiterRegistry() {
        return RateLimiterRegistry.ofDefaults();
    }
}
