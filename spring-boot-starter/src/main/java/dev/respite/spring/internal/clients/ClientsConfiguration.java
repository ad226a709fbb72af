package dev.respite.spring.internal.clients;

import dev.respite.spring.GuardedRequestFactories;
import dev.respite.spring.GuardedWebClients;
import dev.respite.spring.internal.Guards;
import dev.respite.spring.internal.blocking.GuardedRequestFactory;
import dev.respite.spring.internal.webclient.GuardFilter;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Guards the clients that Boot's builders make. Each customizer interface moved between Boot 3 and 4. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.web.client.RestClient")
public final class ClientsConfiguration {
    @Bean
    GuardedRequestFactories guardedRequestFactories(Guards guards) {
        return factory -> GuardedRequestFactory.around(factory, guards);
    }

    @Bean
    static BuilderDecorator respiteBuilderDecorator(ObjectProvider<Guards> guards) {
        return new BuilderDecorator(guards);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.web.client.RestTemplateCustomizer")
    static final class Boot3RestTemplate {
        @Bean
        org.springframework.boot.web.client.RestTemplateCustomizer respiteRestTemplateCustomizer(Guards guards) {
            return template -> GuardedRequestFactory.install(template, guards);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.restclient.RestTemplateCustomizer")
    @SuppressWarnings("removal") // Boot 4 still has RestTemplate, and the condition above covers its removal.
    static final class Boot4RestTemplate {
        @Bean
        org.springframework.boot.restclient.RestTemplateCustomizer respiteRestTemplateCustomizer(Guards guards) {
            return template -> GuardedRequestFactory.install(template, guards);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.reactive.function.client.WebClient")
    static final class OwnWebClients {
        @Bean
        GuardedWebClients guardedWebClients(Guards guards) {
            return builder -> GuardFilter.install(builder, guards);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {
                "org.springframework.web.reactive.function.client.WebClient",
                "org.springframework.boot.web.reactive.function.client.WebClientCustomizer"
            })
    static final class Boot3WebClient {
        @Bean
        org.springframework.boot.web.reactive.function.client.WebClientCustomizer respiteWebClientCustomizer(
                Guards guards) {
            return builder -> GuardFilter.install(builder, guards);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.webclient.WebClientCustomizer")
    static final class Boot4WebClient {
        @Bean
        org.springframework.boot.webclient.WebClientCustomizer respiteWebClientCustomizer(Guards guards) {
            return builder -> GuardFilter.install(builder, guards);
        }
    }
}
