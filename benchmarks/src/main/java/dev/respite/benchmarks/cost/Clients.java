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
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

/**
 * Each client adapter beside its bare client, on loopback. The two take turns call by call, so that drift in the
 * machine, the collector and the connection falls on both alike. Means are compared: a large body takes one of two
 * times, by which cores the client's threads land on, and a median jumps between them.
 */
public final class Clients {
    private static final long WARM_UP = Duration.ofSeconds(5).toNanos();
    private static final long ROUND = Duration.ofMillis(1500).toNanos();
    private static final int ROUNDS = 10;

    /** Student's t for a 95% interval from ten rounds. */
    private static final double T_95 = 2.262;

    private Clients() {}

    public static void main(String[] arguments) throws Exception {
        System.out.println("| Client | Platform | Body | Bare, µs | Guarded, µs | Ratio |\n|---|---|--:|--:|--:|--:|");
        // X's successes are left alone, and Meta's are looked into.
        for (Platform platform : List.of(Platforms.X, Platforms.META)) {
            for (int size : new int[] {1_000, 10_000_000}) {
                byte[] body = ("{\"data\":\"" + "x".repeat(size - 11) + "\"}").getBytes(UTF_8);
                Answer answer = Answer.bytes(200, headers(platform), body);
                try (LoopbackServer server = LoopbackServer.start(request -> answer);
                        ConfigurableApplicationContext boot = boot(platform)) {
                    String where = platform + " | " + (size == 1_000 ? "1 KB" : "10 MB");
                    clients(boot, server.uri("/2/users/12/tweets"))
                            .forEach((name, pair) -> compare(name + " | " + where, pair));
                }
            }
        }
        System.exit(0); // OkHttp keeps its threads for a minute.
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

    /** A bare call and a guarded one. */
    private record Pair(Callable<?> bare, Callable<?> guarded) {
        static <C> Pair of(C bare, C guarded, Function<C, Callable<?>> call) {
            return new Pair(call.apply(bare), call.apply(guarded));
        }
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

    private static void compare(String row, Pair pair) {
        Random order = new Random(1);
        means(pair, order, WARM_UP);
        List<Means> rounds =
                Stream.generate(() -> means(pair, order, ROUND)).limit(ROUNDS).toList();
        double ratio = average(rounds, Means::ratio);
        double variance = average(rounds, round -> Math.pow(round.ratio() - ratio, 2)) / (ROUNDS - 1);
        System.out.printf(
                Locale.ROOT,
                "| %s | %,.1f | %,.1f | %.2f ± %.2f |%n",
                row,
                average(rounds, Means::bare),
                average(rounds, Means::guarded),
                ratio,
                T_95 * Math.sqrt(variance));
    }

    /** One round's times, in microseconds. */
    private record Means(double bare, double guarded) {
        double ratio() {
            return guarded / bare;
        }
    }

    private static double average(List<Means> rounds, ToDoubleFunction<Means> figure) {
        return rounds.stream().mapToDouble(figure).average().orElseThrow();
    }

    private static Means means(Pair pair, Random order, long nanos) {
        LongSummaryStatistics bare = new LongSummaryStatistics();
        LongSummaryStatistics guarded = new LongSummaryStatistics();
        for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
            boolean isBare = order.nextBoolean();
            (isBare ? bare : guarded).accept(time(isBare ? pair.bare : pair.guarded));
        }
        return new Means(bare.getAverage() / 1e3, guarded.getAverage() / 1e3);
    }

    private static long time(Callable<?> call) {
        long start = System.nanoTime();
        try {
            call.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return System.nanoTime() - start;
    }
}
