package dev.respite.examples.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.BlockedException;
import dev.respite.spring.RespiteAttributes;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Request;
import dev.respite.testkit.Response;
import dev.respite.testkit.SettableClock;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.client.RestClient;

/**
 * Runs the rules of github.yaml against a loopback server that answers as GitHub documents in "Rate limits for the REST
 * API". The clock is a settable one, so an hour passes at once.
 */
public final class GitHubExample {
    private static final int LIMIT = 2;

    private final SettableClock clock = SettableClock.at(Instant.parse("2026-03-10T15:00:00Z"));
    private final Map<String, Integer> used = new ConcurrentHashMap<>();

    public static void main(String[] args) throws IOException {
        System.out.println(new ClassPathResource("github.yaml").getContentAsString(UTF_8));
        new GitHubExample().run(System.out::println, args);
    }

    void run(Consumer<String> out, String... args) {
        try (LoopbackServer github = LoopbackServer.start(clock, this::answer);
                ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                        .web(WebApplicationType.NONE)
                        .properties("spring.config.name=github", "respite.apps.github.hosts=127.0.0.1")
                        .properties("spring.main.banner-mode=off", "logging.level.root=warn")
                        .initializers((GenericApplicationContext beans) -> beans.registerBean(Clock.class, () -> clock))
                        .run(args)) {
            RestClient client = context.getBean(RestClient.Builder.class).build();
            BiConsumer<String, String> get = (account, path) ->
                    out.accept("%-5s GET %-14s %s".formatted(account, path, get(client, github, account, path)));

            out.accept("Each account has " + LIMIT + " requests an hour. Another program has used up bob's.");
            used.put("bob", LIMIT);
            Stream.of("alice", "alice", "alice", "bob", "bob").forEach(account -> get.accept(account, "/user"));
            out.accept("Carol meets a secondary limit, which states no time.");
            get.accept("carol", "/search/issues");
            get.accept("carol", "/user");
            clock.advance(Duration.ofMinutes(61));
            used.clear();
            out.accept("An hour later:");
            Stream.of("alice", "bob", "carol").forEach(account -> get.accept(account, "/user"));
        }
    }

    private static String get(RestClient client, LoopbackServer github, String account, String path) {
        long before = github.requests();
        try {
            return client.get()
                    .uri(github.uri(path))
                    .attribute(RespiteAttributes.ACCOUNT, account)
                    .headers(headers -> headers.setBearerAuth(account))
                    .retrieve()
                    .toBodilessEntity()
                    .getStatusCode()
                    .toString();
        } catch (BlockedException e) {
            String fate = github.requests() == before ? "not sent" : "refused";
            return "%s: %s until %s".formatted(fate, e.block().rule(), e.block().until());
        }
    }

    private Response answer(Request request) {
        if (request.uri().getPath().startsWith("/search/")) {
            return Response.of(403, "{\"message\":\"You have exceeded a secondary rate limit.\"}");
        }
        int count = used.merge(request.account(), 1, Integer::sum);
        Instant reset = clock.instant().truncatedTo(ChronoUnit.HOURS).plus(Duration.ofHours(1));
        return (count <= LIMIT ? Response.of(200, "{}") : Response.of(403, "{\"message\":\"API rate limit exceeded\"}"))
                .withHeader("x-ratelimit-resource", "core")
                .withHeader("x-ratelimit-remaining", Integer.toString(Math.max(0, LIMIT - count)))
                .withHeader("x-ratelimit-reset", Long.toString(reset.getEpochSecond()));
    }

    @EnableAutoConfiguration
    static class Application {}
}
