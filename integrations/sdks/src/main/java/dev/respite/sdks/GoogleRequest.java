package dev.respite.sdks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.FileContent;
import com.google.api.client.http.LowLevelHttpRequest;
import com.google.api.client.http.LowLevelHttpResponse;
import com.google.api.client.util.StreamingContent;
import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.spi.Connections;
import dev.respite.spi.RequestContent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One request of Google's client. It notes what the client sets, and copies that to a new request for each attempt. */
final class GoogleRequest extends LowLevelHttpRequest {
    /** What the client writes from objects in memory: a resource, a form or a batch. Anything else is media. */
    private static final Pattern FROM_MEMORY =
            Pattern.compile("(?i)application/json|application/x-www-form-urlencoded|multipart/mixed");

    private final Guard guard;
    private final Call target;
    private final UnaryOperator<Call> describe;
    private final Guard.Send<LowLevelHttpRequest, IOException> newRequest;
    private final List<Map.Entry<String, String>> headers = new ArrayList<>();
    private int connectTimeout;
    private int readTimeout;
    private int writeTimeout;
    private @Nullable GoogleResponse response;

    GoogleRequest(
            Guard guard,
            Call target,
            UnaryOperator<Call> describe,
            Guard.Send<LowLevelHttpRequest, IOException> newRequest) {
        this.guard = guard;
        this.target = target;
        this.describe = describe;
        this.newRequest = newRequest;
    }

    @Override
    public void addHeader(String name, String value) {
        headers.add(Map.entry(name, value));
    }

    @Override
    public void setTimeout(int connectTimeout, int readTimeout) {
        this.connectTimeout = connectTimeout;
        this.readTimeout = readTimeout;
    }

    @Override
    public void setWriteTimeout(int writeTimeout) {
        this.writeTimeout = writeTimeout;
    }

    @Override
    public LowLevelHttpResponse execute() throws IOException {
        Call call = describe.apply(prepareBody()).accountFromHeaders(this::header);
        guard.execute(call, () -> {
            response = new GoogleResponse(send(), !call.isRead());
            return response.reply();
        });
        return requireNonNull(response);
    }

    /** Makes the body repeatable where that needs no more memory than the client uses already, and describes it. */
    private Call prepareBody() throws IOException {
        StreamingContent body = getStreamingContent();
        if (body == null) {
            if (target.method().equals("POST") || target.method().equals("PUT")) {
                // HttpURLConnection sends a request again after a dropped connection, unless it streams a body.
                setContentLength(0);
                setStreamingContent(out -> {});
            }
            return target;
        }
        // A chunk claims to support retries, but reads on from the upload's stream each time that it is written.
        boolean chunk = header("Content-Range") != null;
        boolean fromMemory =
                FROM_MEMORY.matcher(requireNonNullElse(getContentType(), "")).lookingAt();
        if (chunk || fromMemory || getContentLength() == 0) {
            ByteArrayOutputStream copy = new ByteArrayOutputStream((int) Math.max(getContentLength(), 0));
            body.writeTo(copy);
            setStreamingContent(copy::writeTo);
            boolean readable = !chunk && getContentEncoding() == null;
            return readable ? RequestContent.describe(target, getContentType(), copy::writeTo) : target;
        }
        return body instanceof FileContent || body instanceof ByteArrayContent ? target : target.oneShot();
    }

    private @Nullable String header(String name) {
        for (Map.Entry<String, String> header : headers) {
            if (header.getKey().equalsIgnoreCase(name)) {
                return header.getValue();
            }
        }
        return null;
    }

    private LowLevelHttpResponse send() throws IOException {
        LowLevelHttpRequest request = newRequest.send();
        for (Map.Entry<String, String> header : headers) {
            request.addHeader(header.getKey(), header.getValue());
        }
        request.setContentType(getContentType());
        request.setContentEncoding(getContentEncoding());
        request.setContentLength(getContentLength());
        request.setStreamingContent(getStreamingContent());
        request.setTimeout(connectTimeout, readTimeout);
        request.setWriteTimeout(writeTimeout);
        try {
            return request.execute();
        } catch (IOException e) {
            if (!target.isRead()) {
                Connections.markUnsent(e);
            }
            throw e;
        }
    }
}
