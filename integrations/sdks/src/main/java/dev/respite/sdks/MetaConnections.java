package dev.respite.sdks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.APIException.FailedRequestException;
import com.facebook.ads.sdk.APIRequest;
import com.facebook.ads.sdk.APIRequest.RequestHelper;
import com.facebook.ads.sdk.APIRequest.ResponseWrapper;
import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.PartlySentException;
import dev.respite.http.Call;
import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.spi.Connections;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import javax.net.ssl.HttpsURLConnection;

/** Sends blocking requests of Meta's SDK as the SDK would, through {@link HttpURLConnection}, but each write only once. */
record MetaConnections(Guard guard, BiFunction<APIContext, Call, Call> describe, SendOnceSockets sockets) {
    private record Received(int status, Map<String, List<String>> headers, ReplayStream body) {}

    /** Only over TLS can a resend be stopped, and {@code HttpURLConnection} would hold a whole upload in memory. */
    static boolean canWrite(String url, Map<String, Object> parameters) {
        return url.startsWith("https:")
                && parameters.values().stream().noneMatch(value -> value instanceof File || value instanceof byte[]);
    }

    ResponseWrapper get(String url, Map<String, Object> parameters, APIContext context)
            throws FailedRequestException, IOException {
        Call target = Call.of("GET", RequestHelper.constructUrlString(url, parameters));
        return execute(target, context, () -> receive(open(target)));
    }

    ResponseWrapper write(String method, String url, Map<String, Object> parameters, APIContext context)
            throws FailedRequestException, IOException {
        Map<String, List<String>> fields = new LinkedHashMap<>();
        for (Map.Entry<String, Object> parameter : parameters.entrySet()) {
            fields.put(parameter.getKey(), List.of(MetaRequests.text(parameter.getValue())));
        }
        Call target = Forms.describe(Call.of(method, url), fields);
        return execute(target, context, () -> sendOnce(target, fields));
    }

    private ResponseWrapper execute(Call target, APIContext context, Guard.Send<Received, IOException> send)
            throws FailedRequestException, IOException {
        Call call = describe.apply(context, target).accountFromToken(null);
        AtomicReference<Received> latest = new AtomicReference<>();
        try {
            guard.execute(call, () -> {
                Received received = send.send();
                latest.set(received);
                return Reply.ofReplay(received.status, received.headers, received.body)
                        .closing(() -> Connections.release(received.body, received.body));
            });
        } catch (BlockedException | PartlySentException e) {
            // The SDK makes its own exception of this one.
            throw new IOException(e.getMessage(), e);
        }
        Received received = requireNonNull(latest.get());
        try (InputStream body = received.body) {
            String text = new String(body.readAllBytes(), UTF_8);
            String headers = MetaRequests.toJson(received.headers);
            boolean redirectedWrite = received.status >= 300 && !target.isRead();
            if (received.status >= 400 || redirectedWrite) {
                throw new FailedRequestException(headers, text, null);
            }
            return new ResponseWrapper(text, headers);
        }
    }

    private Received sendOnce(Call target, Map<String, List<String>> fields) throws IOException {
        String boundary = UUID.randomUUID().toString();
        HttpsURLConnection connection = (HttpsURLConnection) open(target);
        connection.setRequestMethod(target.method());
        connection.setRequestProperty("Content-Type", "multipart/form-data; boundary=" + boundary);
        connection.setDoOutput(true);
        return sockets.send(connection, multipart(fields, boundary), () -> receive(connection));
    }

    private static byte[] multipart(Map<String, List<String>> fields, String boundary) {
        StringBuilder body = new StringBuilder();
        fields.forEach((name, values) -> body.append("--" + boundary + "\r\n")
                .append("Content-Disposition: form-data; name=\"" + escaped(name) + "\"\r\n\r\n")
                .append(values.getFirst())
                .append("\r\n"));
        return body.append("--" + boundary + "--\r\n").toString().getBytes(UTF_8);
    }

    /** As browsers and OkHttp do, or the rest of the name would become a header or the start of the value. */
    private static String escaped(String name) {
        return name.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A");
    }

    private static HttpURLConnection open(Call target) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) target.uri().toURL().openConnection();
        connection.setConnectTimeout((int) GuardedMeta.CONNECT_TIMEOUT.toMillis());
        connection.setReadTimeout((int) GuardedMeta.SILENCE.toMillis());
        connection.setRequestProperty("User-Agent", APIRequest.USER_AGENT);
        return connection;
    }

    private static Received receive(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        InputStream body = status < 400
                ? connection.getInputStream()
                : requireNonNullElseGet(connection.getErrorStream(), InputStream::nullInputStream);
        return new Received(status, connection.getHeaderFields(), new ReplayStream(body));
    }
}
