package dev.respite.examples.spring;

import dev.respite.BlockedException;
import dev.respite.spring.RespiteAttributes;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.SimulatedX;
import dev.respite.testkit.SimulatedYouTube;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** A web application that calls a simulated X and YouTube. Its only settings are in spring-example.yaml. */
@EnableAutoConfiguration
public class SpringExample {

    public static void main(String[] args) {
        System.out.print(guide(address(start(args))));
    }

    static ConfigurableApplicationContext start(String... args) {
        return new SpringApplicationBuilder(SpringExample.class, Api.class)
                .properties("spring.config.name=spring-example")
                .run(args);
    }

    static String address(ApplicationContext context) {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
    }

    @Bean
    LoopbackServer x() {
        return LoopbackServer.start(new SimulatedX(Clock.systemUTC()).limit(2, Duration.ofSeconds(10)));
    }

    @Bean
    LoopbackServer youTube() {
        return LoopbackServer.start(new SimulatedYouTube(Clock.systemUTC()).dailyUnits(3));
    }

    @RestController
    static class Api {
        private final RestClient client;
        private final URI tweets;
        private final URI videos;

        Api(RestClient.Builder builder, LoopbackServer x, LoopbackServer youTube) {
            this.client = builder.build();
            this.tweets = x.uri("/2/tweets");
            this.videos = youTube.uri("/youtube/v3/videos");
        }

        @PostMapping("/posts/{account}")
        @Nullable
        String post(@PathVariable String account) {
            return client.post()
                    .uri(tweets)
                    .attribute(RespiteAttributes.ACCOUNT, account)
                    .headers(headers -> headers.setBearerAuth(account))
                    .body(Map.of("text", "Hello at " + Instant.now()))
                    .retrieve()
                    .body(String.class);
        }

        @GetMapping("/videos")
        @Nullable
        String videos() {
            return client.get().uri(videos).retrieve().body(String.class);
        }

        @ExceptionHandler
        ResponseEntity<Map<String, String>> notSent(BlockedException e) {
            return ResponseEntity.status(HttpStatus.TOO_MANY_REQUESTS)
                    .body(Map.of(
                            "blockedBy",
                            e.block().rule(),
                            "retryAt",
                            e.block().retryAt().toString()));
        }
    }

    private static String guide(String address) {
        return """
            Running on %1$s against a simulated X (2 posts in 10 s for each account) and YouTube. Try:

              # Alice's third post waits for her window to end. Bob's does not wait.
              for who in alice alice bob alice; do curl -w ' %%{time_total}s\\n' -X POST %1$s/posts/$who; done

              # The fourth read is never sent: the day's 3 units are spent.
              for i in 1 2 3 4; do curl -w '\\n' %1$s/videos; done

              curl %1$s/actuator/respite/videos
              curl %1$s/actuator/metrics/respite.calls.held

              # Stop all calls to X, see it in health, and let them go again.
              curl %1$s/actuator/respite/x-prod -H 'Content-Type: application/json' -d '{"duration":"10m"}'
              curl %1$s/actuator/health
              curl -X DELETE %1$s/actuator/respite/x-prod

            Ctrl-C stops it.
            """.formatted(address);
    }
}
