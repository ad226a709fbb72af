package dev.respite.spring.internal.blocking;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Rulebook;
import dev.respite.platform.Platform;
import dev.respite.spring.internal.clients.Redirects;
import dev.respite.spring.internal.clients.SpringReplyReader;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpResponse;

/** A response whose body a guard can look into, while the caller still gets every byte. */
final class PeekedResponse implements ClientHttpResponse {
    private final ClientHttpResponse response;
    private HttpHeaders headers;
    private @Nullable ReplayStream peeked;

    PeekedResponse(ClientHttpResponse response) {
        this.response = response;
        this.headers = response.getHeaders();
    }

    Reply reply(Call call, Platform platform) throws IOException {
        int status = getStatusCode().value();
        Reply.Body body =
                Rulebook.stateless(platform).bodyLimit(call, status) == 0 ? InputStream::nullInputStream : this::peek;
        Reply reply = Reply.ofStream(status, SpringReplyReader.toMap(headers), body);
        return Redirects.mark(reply.to(call).closing(this), call, response);
    }

    private InputStream peek() throws IOException {
        if (peeked == null) {
            peeked = new ReplayStream(response.getBody());
        }
        return peeked.peek();
    }

    void mark(Guard guard) {
        HttpHeaders marked = new HttpHeaders();
        headers.forEach((name, values) -> values.forEach(value -> marked.add(name, value)));
        marked.set(SpringReplyReader.GUARDED, guard.platform().name());
        headers = marked;
    }

    @Override
    public HttpStatusCode getStatusCode() throws IOException {
        return response.getStatusCode();
    }

    @Override
    public String getStatusText() throws IOException {
        return response.getStatusText();
    }

    @Override
    public HttpHeaders getHeaders() {
        return headers;
    }

    @Override
    public InputStream getBody() throws IOException {
        return peeked == null ? response.getBody() : peeked;
    }

    @Override
    public void close() {
        response.close();
    }
}
