package dev.respite.examples.clients;

import dev.respite.spring.GuardCustomizer;
import dev.respite.spring.GuardedRequestFactories;
import dev.respite.spring.GuardedWebClients;
import dev.respite.spring.RespiteAutoConfiguration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

/** As {@link Posts}, for Spring's clients, whose guard the starter makes. */
final class SpringPosts {
    private SpringPosts() {}

    static Callable<Object> restClient(Scenario on) {
        var factory = context(on).getBean(GuardedRequestFactories.class).wrap(new JdkClientHttpRequestFactory());
        RestClient client = RestClient.builder().requestFactory(factory).build();
        return () ->
                client.post().uri(on.url(Posts.FEED)).body("Hello").retrieve().body(String.class);
    }

    static Callable<Object> webClient(Scenario on) {
        WebClient client = WebClient.builder()
                .apply(context(on).getBean(GuardedWebClients.class)::guard)
                .build();
        return () -> client.post()
                .uri(on.url(Posts.FEED))
                .bodyValue("Hello")
                .retrieve()
                .bodyToMono(String.class)
                .block();
    }

    private static AnnotationConfigApplicationContext context(Scenario on) {
        var context = on.closing(new AnnotationConfigApplicationContext());
        Map<String, Object> properties =
                Map.of("respite.apps.app.platform", "meta", "respite.apps.app.hosts", "127.0.0.1");
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", properties));
        context.registerBean(GuardCustomizer.class, () -> (name, builder) -> on.onTheClock(builder));
        context.register(RespiteAutoConfiguration.class);
        context.refresh();
        return context;
    }
}
