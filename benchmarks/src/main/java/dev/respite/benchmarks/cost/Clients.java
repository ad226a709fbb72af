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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Function;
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
    private static final long MEASURE = Duration.ofSeconds(15).toNanos();

    private Clients() {}

    public static void main(String[] arguments) throws Exception {
        System.out.println("| Client | Platform | Body | Bare, µs | Guarded, µs | Ratio |\n|---|---|--:|--:|--:|--:|");
        // X's successes are left alone, and Meta's are looked into.
        for (Platform platform : List.of(Platforms.X, Platforms.META)) {
            for (int size : new int[] {1_000, 10_000_000}) {
                byte[] body = ("{\"data\":\"" + "x".repeat(size - 11) + "\"}").getBytes(UTF_8);
                Answer answer = Answer.bytes(200, Map.of("Content-Type", List.of("application/json")), body);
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
        try {
            time(pair, WARM_UP);
            List<Mean> micros = time(pair, MEASURE);
            Mean bare = micros.get(0);
            Mean guarded = micros.get(1);
            double ratio = guarded.value / bare.value;
            double margin = 1.96 * ratio * Math.hypot(bare.error / bare.value, guarded.error / guarded.value);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.1f | %,.1f | %.2f ± %.2f |%n",
                    row,
                    bare.value,
                    guarded.value,
                    ratio,
                    margin);
        } catch (Exception e) {
            throw new IllegalStateException(row, e);
        }
    }

    private static List<Mean> time(Pair pair, long nanos) throws Exception {
        List<List<Double>> micros = List.of(new ArrayList<>(), new ArrayList<>());
        Random order = new Random(1);
        for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
            int which = order.nextInt(2);
            long start = System.nanoTime();
            (which == 0 ? pair.bare : pair.guarded).call();
            micros.get(which).add((System.nanoTime() - start) / 1e3);
        }
        return micros.stream().map(Mean::of).toList();
    }

    /** A mean and its standard error, without the slowest 1%, which the collector's pauses fall on. */
    private record Mean(double value, double error) {
        static Mean of(List<Double> times) {
            double[] kept = times.stream()
                    .mapToDouble(Double::doubleValue)
                    .sorted()
                    .limit(times.size() - times.size() / 100)
                    .toArray();
            double mean = Arrays.stream(kept).sum() / kept.length;
            double squares =
                    Arrays.stream(kept).map(time -> Math.pow(time - mean, 2)).sum();
            return new Mean(mean, Math.sqrt(squares) / kept.length);
        }
    }
}
