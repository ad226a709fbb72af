package dev.respite.sdks;

import com.google.api.client.http.LowLevelHttpResponse;
import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.spi.Connections;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A transport's response, whose body the guard can look into before Google's client reads it. */
final class GoogleResponse extends LowLevelHttpResponse {
    private final LowLevelHttpResponse inner;
    private final List<Map.Entry<String, String>> headers = new ArrayList<>();
    private final @Nullable ReplayStream body;

    GoogleResponse(LowLevelHttpResponse inner, boolean answersWrite) throws IOException {
        this.inner = inner;
        InputStream content = inner.getContent();
        this.body = content == null ? null : new ReplayStream(content);
        // The write may have taken effect, and the client would follow a 301 or 302 by sending it again.
        boolean stopHere = answersWrite && inner.getStatusCode() >= 301 && inner.getStatusCode() <= 303;
        for (int i = 0; i < inner.getHeaderCount(); i++) {
            if (!(stopHere && inner.getHeaderName(i).equalsIgnoreCase("Location"))) {
                headers.add(Map.entry(inner.getHeaderName(i), inner.getHeaderValue(i)));
            }
        }
    }

    Reply reply() throws IOException {
        Map<String, List<String>> byName = new HashMap<>();
        headers.forEach(header -> SdkReader.addHeader(byName, header.getKey(), header.getValue()));
        if (body == null) {
            return Reply.of(getStatusCode(), byName, null).closing(this::disconnect);
        }
        return Reply.ofReplay(getStatusCode(), byName, body).closing(() -> Connections.release(this::disconnect, body));
    }

    @Override
    public @Nullable InputStream getContent() {
        return body;
    }

    @Override
    public int getHeaderCount() {
        return headers.size();
    }

    @Override
    public String getHeaderName(int index) {
        return headers.get(index).getKey();
    }

    @Override
    public String getHeaderValue(int index) {
        return headers.get(index).getValue();
    }

    @Override
    public String getContentEncoding() throws IOException {
        return inner.getContentEncoding();
    }

    @Override
    public long getContentLength() throws IOException {
        return inner.getContentLength();
    }

    @Override
    public String getContentType() throws IOException {
        return inner.getContentType();
    }

    @Override
    public String getStatusLine() throws IOException {
        return inner.getStatusLine();
    }

    @Override
    public int getStatusCode() throws IOException {
        return inner.getStatusCode();
    }

    @Override
    public String getReasonPhrase() throws IOException {
        return inner.getReasonPhrase();
    }

    @Override
    public void disconnect() throws IOException {
        inner.disconnect();
    }
}
