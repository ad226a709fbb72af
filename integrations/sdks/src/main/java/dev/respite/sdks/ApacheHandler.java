package dev.respite.sdks;

import static java.util.Objects.requireNonNull;

import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.spi.Connections;
import dev.respite.spi.RequestContent;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.apache.hc.client5.http.ClientProtocolException;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.classic.ExecChainHandler;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.protocol.RedirectLocations;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.jspecify.annotations.Nullable;

/** Sends each request of Apache's chain through a guard. It sits below redirects, so it sees each hop by itself. */
record ApacheHandler(Guard guard, BiFunction<HttpRequest, Call, Call> describe) implements ExecChainHandler {
    /** Set in the context once a write has been answered 301, 302 or 303, and so may have taken effect. */
    private static final String WROTE = ApacheHandler.class.getName() + ".wrote";

    @Override
    public ClassicHttpResponse execute(ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain)
            throws IOException, HttpException {
        acceptOnlyGzip(request, scope.originalRequest);
        Call call = callOf(request, scope);
        boolean afterWrite = followsWrite(scope.clientContext);
        AtomicReference<ClassicHttpResponse> latest = new AtomicReference<>();
        try {
            guard.execute(call, () -> {
                ClassicHttpResponse received = send(request, scope, chain, !call.isRead() && !afterWrite);
                latest.set(received);
                Reply reply = ApacheReader.replyOf(received).closing(() -> discard(received, scope));
                return afterWrite ? reply.afterRedirect() : reply;
            });
        } catch (BlockedException e) {
            if (afterWrite) {
                // Without the block as a cause, which would say that the write is safe to send again.
                throw new ClientProtocolException("A write was redirected, and the redirect is blocked: " + e.block());
            }
            throw e;
        } catch (IOException | HttpException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError("ExecChain.proceed declares no other exception", e);
        }
        ClassicHttpResponse response = requireNonNull(latest.get());
        if (!call.isRead() && response.getCode() >= 301 && response.getCode() <= 303) {
            scope.clientContext.setAttribute(WROTE, true);
        }
        return response;
    }

    private static ClassicHttpResponse send(
            ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain, boolean firstWrite)
            throws IOException, HttpException {
        try {
            // A copy, since the chain adds headers that it then refuses to find there.
            return chain.proceed(ClassicRequestBuilder.copy(request).build(), scope);
        } catch (IOException e) {
            if (firstWrite) {
                Connections.markUnsent(e);
            }
            throw e;
        }
    }

    /**
     * Cuts the connection, and then reads the body to its end, which now comes at once. A read that was still waiting on
     * another thread would otherwise fail later, and Apache would close the next attempt's connection for it.
     */
    private static void discard(ClassicHttpResponse response, ExecChain.Scope scope) throws IOException {
        scope.execRuntime.discardEndpoint();
        if (response.getEntity() != null) {
            response.getEntity().writeTo(OutputStream.nullOutputStream());
        }
    }

    /** A context may serve one execution after another. Apache empties its list of redirects as each begins. */
    private static boolean followsWrite(HttpClientContext context) {
        RedirectLocations redirects = context.getRedirectLocations();
        if (redirects == null || redirects.size() == 0) {
            context.removeAttribute(WROTE);
        }
        return context.getAttribute(WROTE) != null;
    }

    /** Apache decodes above this handler, and of the encodings that it offers by itself, the guard reads only gzip. */
    private static void acceptOnlyGzip(HttpRequest request, HttpRequest original) {
        String offered = header(request, HttpHeaders.ACCEPT_ENCODING);
        if (offered != null && offered.contains("gzip") && !original.containsHeader(HttpHeaders.ACCEPT_ENCODING)) {
            request.setHeader(HttpHeaders.ACCEPT_ENCODING, "gzip");
        }
    }

    private Call callOf(ClassicHttpRequest request, ExecChain.Scope scope) throws IOException {
        Call call =
                Call.of(request.getMethod(), request.getScheme() + "://" + request.getAuthority() + request.getPath());
        HttpEntity body = request.getEntity();
        if (body != null) {
            // The chain's wrapper calls any body repeatable until it has been sent.
            HttpEntity original = scope.originalRequest.getEntity();
            if (!body.isRepeatable() || (original != null && !ApacheEntities.canBeWrittenAgain(original))) {
                call = call.oneShot();
            } else if (original != null) {
                String type = header(request, HttpHeaders.CONTENT_TYPE);
                call = RequestContent.describe(
                        call, type == null ? original.getContentType() : type, original::writeTo);
            }
        }
        return describe.apply(request, call).accountFromHeaders(name -> header(request, name));
    }

    private static @Nullable String header(HttpRequest request, String name) {
        Header header = request.getFirstHeader(name);
        return header == null ? null : header.getValue();
    }
}
