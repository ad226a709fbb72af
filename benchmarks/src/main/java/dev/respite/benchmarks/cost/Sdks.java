package dev.respite.benchmarks.cost;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.APINode;
import com.facebook.ads.sdk.APIRequest;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.javanet.NetHttpTransport;
import dev.respite.Guard;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.sdks.GuardedApache;
import dev.respite.sdks.GuardedGoogle;
import dev.respite.sdks.GuardedMeta;
import dev.respite.sdks.RespiteFeature;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackCertificate;
import dev.respite.testkit.LoopbackServer;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.WebTarget;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.glassfish.jersey.client.JerseyClientBuilder;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;

/**
 * The adapters of respite-sdks, each {@linkplain Pair beside its bare client} on loopback. A client that serves any
 * platform is timed on Meta, whose successes have to be looked into.
 */
public final class Sdks {
    private static final Duration ROUND = Duration.ofMillis(500);
    private static final String TOKEN = "A".repeat(100);
    private static final String FEED = "/v24.0/1234/feed";

    private record Adapter(String name, Platform platform, BiFunction<Guard, LoopbackServer, Pair> pair) {}

    private static final List<Adapter> ADAPTERS = List.of(
            new Adapter("Meta", Platforms.META, (guard, server) -> meta(guard, server, "GET")),
            new Adapter("Meta-POST", Platforms.META, (guard, server) -> meta(guard, server, "POST")),
            new Adapter("Google", Platforms.YOUTUBE, Sdks::google),
            new Adapter("Apache", Platforms.META, Sdks::apache),
            new Adapter("Jersey", Platforms.META, (guard, server) -> jaxRs(guard, server, JerseyClientBuilder::new)),
            new Adapter(
                    "RESTEasy",
                    Platforms.META,
                    (guard, server) -> jaxRs(guard, server, ResteasyClientBuilderImpl::new)));

    private Sdks() {}

    public static void main(String[] arguments) {
        List<Adapter> chosen = ADAPTERS.stream()
                .filter(adapter -> arguments.length == 0 || adapter.name.equalsIgnoreCase(arguments[0].strip()))
                .toList();
        if (chosen.isEmpty()) {
            System.err.println(
                    "Name one of " + ADAPTERS.stream().map(Adapter::name).toList());
            System.exit(2);
        }
        HttpsURLConnection.setDefaultSSLSocketFactory(
                LoopbackCertificate.sslContext().getSocketFactory());
        System.out.println(Pair.HEADER);
        for (Adapter adapter : chosen) {
            for (int size : new int[] {1_000, 10_000_000}) {
                Answer answer = Clients.healthy(adapter.platform, size);
                // Meta's SDK insists on HTTPS.
                try (LoopbackServer server = adapter.name.startsWith("Meta")
                                ? LoopbackServer.startHttps(request -> answer)
                                : LoopbackServer.start(request -> answer);
                        Guard guard = Guard.builder(adapter.platform).build()) {
                    String row = adapter.name + " | " + adapter.platform + " | " + (size == 1_000 ? "1 KB" : "10 MB");
                    adapter.pair.apply(guard, server).print(row, ROUND);
                }
            }
        }
        System.exit(0); // OkHttp keeps its threads for a minute.
    }

    private static Pair meta(Guard guard, LoopbackServer server, String method) {
        String base = server.uri("").toString();
        // The last argument turns off the SDK's crash reporter.
        APIContext context = new APIContext(base, base, "v24.0", TOKEN, null, null, false);
        GuardedMeta.install(guard);
        return Pair.of(new APIRequest.DefaultRequestExecutor(), APIRequest.getExecutor(), executor -> () -> {
            APIRequest.changeRequestExecutor(executor);
            return new APIRequest<APINode>(context, "1234", "/feed", method).execute();
        });
    }

    private static Pair google(Guard guard, LoopbackServer server) {
        GenericUrl url = new GenericUrl(server.uri("/youtube/v3/videos?part=id"));
        HttpTransport bare = new NetHttpTransport();
        return Pair.of(bare, GuardedGoogle.wrap(guard, bare), transport -> () -> {
            var request = transport.createRequestFactory().buildGetRequest(url);
            request.getHeaders().setAuthorization("Bearer " + TOKEN);
            try (InputStream body = request.execute().getContent()) {
                return body.readAllBytes();
            }
        });
    }

    private static Pair apache(Guard guard, LoopbackServer server) {
        return Pair.of(
                HttpClients.custom().build(),
                GuardedApache.wrap(guard, HttpClients.custom()).build(),
                client -> () -> client.execute(
                        ClassicRequestBuilder.get(server.uri(FEED))
                                .addHeader("Authorization", "Bearer " + TOKEN)
                                .build(),
                        response -> EntityUtils.toByteArray(response.getEntity())));
    }

    private static Pair jaxRs(Guard guard, LoopbackServer server, Supplier<ClientBuilder> builder) {
        WebTarget bare = builder.get().build().target(server.uri(FEED));
        WebTarget guarded =
                builder.get().register(new RespiteFeature(guard)).build().target(server.uri(FEED));
        return Pair.of(
                bare,
                guarded,
                target -> () -> target.request()
                        .header("Authorization", "Bearer " + TOKEN)
                        .get(byte[].class));
    }
}
