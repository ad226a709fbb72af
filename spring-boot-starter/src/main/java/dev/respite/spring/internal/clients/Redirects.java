package dev.respite.spring.internal.clients;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import java.net.http.HttpResponse;
import java.util.regex.Pattern;
import reactor.netty.http.client.HttpClientResponse;

/**
 * Tells whether a response came after a redirect, in which case the first request may have taken effect. Spring's
 * responses do not say, so this asks the client's own response, which they keep in a field.
 */
public final class Redirects {
    private static final boolean NETTY = SpringReplyReader.isPresent("reactor.netty.http.client.HttpClientResponse");

    /** Spring's adapters of clients that may follow a write's redirect. Apache's blocking one is kept from it. */
    private static final Pattern FOLLOWING = Pattern.compile(
            "org\\.springframework\\.http\\.client\\.((reactive\\.)?(Jdk|Jetty|Reactor)|reactive\\.HttpComponents)ClientHttpResponse");

    private Redirects() {}

    /** Marks the reply to a write if it came after a redirect, or if the client cannot rule that out. */
    public static Reply mark(Reply reply, Call call, Object response) {
        if (call.isRead() || !FOLLOWING.matcher(response.getClass().getName()).matches()) {
            return reply;
        }
        Object own = Fields.read(response, "response");
        boolean redirected;
        if (own instanceof HttpResponse<?> jdk) {
            redirected = jdk.previousResponse().isPresent();
        } else if (NETTY && own instanceof HttpClientResponse netty) {
            redirected = netty.redirectedFrom().length > 0;
        } else {
            redirected = true;
        }
        return redirected ? reply.afterRedirect() : reply;
    }
}
