package dev.respite.spring.internal.blocking;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import dev.respite.spi.BodyStart;
import dev.respite.spi.Connections;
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
    private final AutoCloseable abort;
    private final LazyBody source = new LazyBody();
    private HttpHeaders headers;
    private @Nullable ReplayStream peeked;

    /** Give {@code abort} if closing the body's stream does not cut the connection. */
    PeekedResponse(ClientHttpResponse response, @Nullable AutoCloseable abort) {
        this.response = response;
        this.abort = abort == null ? source : abort;
        this.headers = response.getHeaders();
    }

    Reply reply(Call call, Platform platform) throws IOException {
        int status = getStatusCode().value();
        var fields = SpringReplyReader.toMap(headers);
        peeked = BodyStart.neededBy(platform, call, status) == null ? null : new ReplayStream(source);
        Reply reply = peeked == null ? Reply.of(status, fields, "") : Reply.ofReplay(status, fields, peeked);
        return Redirects.mark(reply.to(call).closing(() -> Connections.release(response, abort)), call, response);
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

    /** Opened by its first read, since opening may block or throw as a read does. */
    private final class LazyBody extends InputStream {
        private volatile @Nullable InputStream opened;

        private InputStream open() throws IOException {
            InputStream stream = opened;
            if (stream == null) {
                opened = stream = response.getBody();
            }
            return stream;
        }

        @Override
        public int read() throws IOException {
            return open().read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return open().read(into, offset, length);
        }

        @Override
        public int available() throws IOException {
            InputStream stream = opened;
            return stream == null ? 0 : stream.available();
        }

        @Override
        public void close() throws IOException {
            open().close();
        }
    }
}
