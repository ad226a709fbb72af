package dev.respite.benchmarks.cost;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.Guard;
import dev.respite.okhttp.GuardedOkHttp;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.spring.GuardedRequestFactories;
import dev.respite.spring.GuardedWebClients;
import dev.respite.spring.RespiteAutoConfiguration;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import okhttp3.OkHttpClient;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

/** The JDK's, OkHttp's and Spring's adapters, each {@linkplain Pair beside its bare client} on loopback. */
public final class Clients {
    private static final Duration ROUND = Duration.ofMillis(750);

    private Clients() {}

    public static void main(String[] arguments) throws Exception {
        System.out.println(Pair.HEADER);
        // X's successes are left alone, and Meta's are looked into.
        for (Platform platform : List.of(Platforms.X, Platforms.META)) {
            for (int size : new int[] {1_000, 10_000_000}) {
                Answer answer = healthy(platform, size);
                try (LoopbackServer server = LoopbackServer.start(request -> answer);
                        ConfigurableApplicationContext boot = boot(platform)) {
                    String where = platform + " | " + (size == 1_000 ? "1 KB" : "10 MB");
                    clients(boot, server.uri("/2/users/12/tweets"))
                            .forEach((name, pair) -> pair.print(name + " | " + where, ROUND));
                }
            }
        }
        System.exit(0); // OkHttp keeps its threads for a minute.
    }

    /** A JSON success of this many bytes. */
    static Answer healthy(Platform platform, int size) {
        byte[] body = ("{\"text\":\"" + "x".repeat(size - 11) + "\"}").getBytes(UTF_8);
        return Answer.bytes(200, headers(platform), body);
    }

    /** As a healthy reply has them, so that the guard has to read each reply. */
    private static Map<String, List<String>> headers(Platform platform) {
        List<String> json = List.of("application/json");
        return platform.equals(Platforms.META)
                ? Map.of(
                        "Content-Type",
                        json,
                        "x-app-usage",
                        List.of("{\"call_count\":12,\"total_cputime\":3,\"total_time\":5}"))
                : Map.of(
                        "Content-Type", json,
                        "x-rate-limit-limit", List.of("900"),
                        "x-rate-limit-remaining", List.of("899"),
                        "x-rate-limit-reset",
                                List.of(Long.toString(Instant.now().getEpochSecond() + 900)));
    }

    private static ConfigurableApplicationContext boot(Platform platform) {
        return new SpringApplicationBuilder(RespiteAutoConfiguration.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties("respite.apps.app.platform=" + platform, "respite.apps.app.hosts=127.0.0.1")
                .run();
    }

    private static Map<String, Pair> clients(ConfigurableApplicationContext boot, URI uri) {
        Guard guard = boot.getBean(Guard.class);
        String token = "Bearer " + "A".repeat(100);
        HttpRequest get =
                HttpRequest.newBuilder(uri).header("Authorization", token).build();
        HttpClient jdk =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        var okGet = new okhttp3.Request.Builder()
                .url(uri.toString())
                .header("Authorization", token)
                .build();
        OkHttpClient ok = new OkHttpClient();
        Map<String, Pair> pairs = new LinkedHashMap<>();
        pairs.put(
                "JDK send",
                Pair.of(jdk, guard.wrap(jdk), client -> () -> client.send(get, BodyHandlers.ofByteArray())));
        pairs.put(
                "JDK sendAsync",
                Pair.of(
                        jdk,
                        guard.wrap(jdk),
                        client -> () -> client.sendAsync(get, BodyHandlers.ofByteArray())
                                .get()));
        pairs.put("OkHttp", Pair.of(ok, GuardedOkHttp.wrap(guard, ok), client -> () -> {
            try (okhttp3.Response response = client.newCall(okGet).execute()) {
                return response.body().bytes();
            }
        }));
        ClientHttpRequestFactory factory = new JdkClientHttpRequestFactory(jdk);
        ClientHttpRequestFactory guarded =
                boot.getBean(GuardedRequestFactories.class).wrap(factory);
        pairs.put(
                "RestClient",
                Pair.of(
                        RestClient.builder().requestFactory(factory).build(),
                        RestClient.builder().requestFactory(guarded).build(),
                        client -> () -> client.get()
                                .uri(uri)
                                .header("Authorization", token)
                                .retrieve()
                                .toEntity(byte[].class)));
        WebClient.Builder web =
                WebClient.builder().codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(-1));
        pairs.put(
                "WebClient",
                Pair.of(
                        web.build(),
                        web.clone()
                                .apply(boot.getBean(GuardedWebClients.class)::guard)
                                .build(),
                        client -> () -> client.get()
                                .uri(uri)
                                .header("Authorization", token)
                                .retrieve()
                                .toEntity(byte[].class)
                                .block()));
        return pairs;
    }
}
