package dev.respite.examples.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpContent;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.InputStreamContent;
import com.google.api.client.http.javanet.NetHttpTransport;
import dev.respite.sdks.GuardedApache;
import dev.respite.sdks.GuardedGoogle;
import dev.respite.testkit.Response;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.Entity;
import java.io.InputStream;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.entity.InputStreamEntity;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.hc.core5.util.Timeout;
import org.glassfish.jersey.client.JerseyClientBuilder;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;

/** The adapters that read a blocking stream. A client with a pool has one connection, so that losing it shows. */
enum Adapter {
    APACHE {
        @Override
        Sender connect(Scenario on) {
            var client = on.closing(GuardedApache.wrap(on.guard, HttpClients.custom())
                    .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                            .setMaxConnTotal(1)
                            .build())
                    .setDefaultRequestConfig(RequestConfig.custom()
                            .setConnectionRequestTimeout(Timeout.ofSeconds(20))
                            .build())
                    .build());
            ContentType type = ContentType.create(FORM);
            return body -> client.execute(
                    ClassicRequestBuilder.post(on.url(PATH))
                            .setEntity(
                                    body instanceof InputStream in
                                            ? new InputStreamEntity(in, type)
                                            : new StringEntity((String) body, type))
                            .build(),
                    response -> Response.of(response.getCode(), EntityUtils.toString(response.getEntity(), UTF_8)));
        }
    },
    GOOGLE {
        @Override
        Sender connect(Scenario on) {
            var requests = GuardedGoogle.wrap(on.guard, new NetHttpTransport()).createRequestFactory();
            return body -> {
                HttpContent content = body instanceof InputStream in
                        ? new InputStreamContent("video/mp4", in)
                        : ByteArrayContent.fromString(FORM, (String) body);
                HttpResponse response = requests.buildPostRequest(new GenericUrl(on.url(PATH)), content)
                        .setReadTimeout(0)
                        .setThrowExceptionOnExecuteError(false)
                        .execute();
                return Response.of(response.getStatusCode(), response.parseAsString());
            };
        }
    },
    JERSEY {
        @Override
        Sender connect(Scenario on) {
            return jaxRs(on, new JerseyClientBuilder());
        }
    },
    /** It reads all of a body before any filter runs, so a stall lasts until the server hangs up. */
    QUARKUS {
        @Override
        Sender connect(Scenario on) {
            return jaxRs(on, Posts.quarkus());
        }
    },
    RESTEASY {
        @Override
        Sender connect(Scenario on) {
            return jaxRs(
                    on, new ResteasyClientBuilderImpl().connectionPoolSize(1).connectionCheckoutTimeout(20, SECONDS));
        }
    };

    private static final String PATH = "/1234/feed";
    private static final String FORM = "application/x-www-form-urlencoded";

    /** Posts a form that is given as text, or a stream. */
    interface Sender {
        Response post(Object body) throws Exception;
    }

    abstract Sender connect(Scenario on);

    private static Sender jaxRs(Scenario on, ClientBuilder builder) {
        var client = on.closing(Recipes.jaxRs(on.guard, builder));
        return body -> {
            try (var response = client.target(on.url(PATH)).request().post(Entity.entity(body, FORM))) {
                return Response.of(response.getStatus(), response.readEntity(String.class));
            }
        };
    }
}
