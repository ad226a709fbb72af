package dev.respite.examples.spring;

import dev.respite.BlockedException;
import dev.respite.spring.GuardedRequestFactories;
import dev.respite.spring.GuardedWebClients;
import dev.respite.spring.RespiteAttributes;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import io.github.resilience4j.retry.annotation.Retry;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

/** The snippets of docs/spring-boot.md. */
class SpringBootDocs {
    interface Jobs {
        void reschedule(String jobId, Instant at);
    }

    private final RestClient client = RestClient.create();

    void post(RestClient.Builder builder, Jobs jobs, String jobId, String accountId, String token, String text) {
        RestClient client = builder.baseUrl("https://api.x.com").build();
        try {
            client.post()
                    .uri("/2/tweets")
                    .attribute(RespiteAttributes.ACCOUNT, accountId)
                    .attribute(RespiteAttributes.JOB, jobId)
                    .headers(headers -> headers.setBearerAuth(token))
                    .body(Map.of("text", text))
                    .retrieve()
                    .toBodilessEntity();
        } catch (BlockedException e) {
            jobs.reschedule(jobId, e.block().retryAt());
        }
    }

    void nameTheApp(RestClient.Builder builder) {
        builder.defaultRequest(request -> request.attribute(RespiteAttributes.APP, "x-prod"));
    }

    List<Object> ownClients(GuardedRequestFactories factories, GuardedWebClients webClients) {
        ClientHttpRequestFactory factory = factories.wrap(new JdkClientHttpRequestFactory());
        RestClient restClient = RestClient.builder().requestFactory(factory).build();
        WebClient webClient = WebClient.builder().apply(webClients::guard).build();
        return List.of(restClient, webClient);
    }

    @Retry(name = "x-prod")
    @CircuitBreaker(name = "x-prod")
    public ResponseEntity<String> me() {
        return client.get().uri("https://api.x.com/2/users/me").retrieve().toEntity(String.class);
    }
}
