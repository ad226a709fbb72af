package dev.respite.spring.internal.actuator;

import dev.respite.limit.Store;
import dev.respite.spring.internal.Guards;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Meters, the endpoint and health. Health stays UP whatever is blocked, since a restart restores no quota. */
@Configuration(proxyBeanMethods = false)
public final class OperationsConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
    static final class Metrics {
        @Bean
        Meters respiteMeters(ObjectProvider<MeterRegistry> registries, ObjectProvider<Store> stores, Guards guards) {
            return new Meters(registries, stores, guards);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static final class Actuator {
        @Bean
        @ConditionalOnAvailableEndpoint
        RespiteEndpoint respiteEndpoint(Guards guards) {
            return new RespiteEndpoint(guards);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = "org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator")
    static final class Boot3Health {
        @Bean
        @ConditionalOnMissingBean(name = "respiteHealthIndicator")
        @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator("respite")
        org.springframework.boot.actuate.health.HealthIndicator respiteHealthIndicator(Guards guards) {
            return () -> org.springframework.boot.actuate.health.Health.up()
                    .withDetails(Views.health(guards))
                    .build();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    static final class Boot4Health {
        @Bean
        @ConditionalOnMissingBean(name = "respiteHealthIndicator")
        @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator("respite")
        org.springframework.boot.health.contributor.HealthIndicator respiteHealthIndicator(Guards guards) {
            return () -> org.springframework.boot.health.contributor.Health.up()
                    .withDetails(Views.health(guards))
                    .build();
        }
    }
}
