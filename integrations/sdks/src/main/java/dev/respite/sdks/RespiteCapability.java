package dev.respite.sdks;

import dev.respite.http.ReplayStream;
import feign.Capability;
import feign.Client;
import feign.Request;
import feign.Request.HttpMethod;
import feign.Response;
import feign.Retryer;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes each call of a Feign client one request that Respite can read. It turns off Feign's retries, and the redirects
 * of writes, since Feign would report a limit met after one as a refusal of the write. A streamed body becomes one that
 * Respite can look into.
 *
 * <p>It also keeps Feign's default client from sending a write with no body again after a dropped connection. For that,
 * add it before any other capability, which would hide the client from it.
 *
 * <pre>{@code
 * Feign.builder().addCapability(new RespiteCapability()).target(Tweets.class, "https://api.x.com");
 * }</pre>
 */
public final class RespiteCapability implements Capability {
    /** By name, since the classes differ between releases. */
    private static final Set<String> URL_CONNECTION_CLIENTS =
            Set.of("feign.DefaultClient", "feign.Client$Default", "feign.Client$Proxied");

    @Override
    public Retryer enrich(Retryer retryer) {
        return Retryer.NEVER_RETRY;
    }

    @Override
    public Client enrich(Client client) {
        Client forEmptyWrites =
                URL_CONNECTION_CLIENTS.contains(client.getClass().getName())
                        ? FeignEmptyWrites.copyOf(client).orElse(RespiteCapability::refuse)
                        : client;
        return (request, options) -> {
            boolean read = request.httpMethod() == HttpMethod.GET || request.httpMethod() == HttpMethod.HEAD;
            Client sender = isResendableEmptyWrite(request) ? forEmptyWrites : client;
            return replayable(sender.execute(request, read ? options : noRedirects(options)));
        };
    }

    private static boolean isResendableEmptyWrite(Request request) {
        return request.length() == 0
                && switch (request.httpMethod()) {
                    case POST -> Boolean.parseBoolean(System.getProperty("sun.net.http.retryPost", "true"));
                    case PUT, DELETE -> true;
                    default -> false;
                };
    }

    private static Response refuse(Request request, Request.Options options) {
        throw new IllegalStateException("Not sent: Feign's default client may send a " + request.httpMethod()
                + " with no body twice. Open the package feign to Respite, or use another Feign client.");
    }

    private static Request.Options noRedirects(Request.Options options) {
        return new Request.Options(
                options.connectTimeout(),
                options.connectTimeoutUnit(),
                options.readTimeout(),
                options.readTimeoutUnit(),
                false);
    }

    private static Response replayable(Response response) throws IOException {
        Response.Body body = response.body();
        return body == null || body.isRepeatable()
                ? response
                : response.toBuilder()
                        .body(new ReplayBody(body, new ReplayStream(body.asInputStream())))
                        .build();
    }

    record ReplayBody(Response.Body original, ReplayStream stream) implements Response.Body {
        @Override
        public @Nullable Integer length() {
            return original.length();
        }

        @Override
        public boolean isRepeatable() {
            return false;
        }

        @Override
        public InputStream asInputStream() {
            return stream;
        }

        @Override
        public Reader asReader(Charset charset) {
            return new InputStreamReader(stream, charset);
        }

        @Override
        public void close() throws IOException {
            original.close();
        }
    }
}
