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
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;

/** Sends the blocking GETs of Meta's SDK as the SDK would, through {@link HttpURLConnection}, whose resends do no harm. */
record MetaReads(Guard guard, BiFunction<APIContext, Call, Call> describe) {
    private record Received(int status, Map<String, List<String>> headers, ReplayStream body) {}

    ResponseWrapper get(String url, Map<String, Object> parameters, APIContext context)
            throws FailedRequestException, IOException {
        Call target = Call.of("GET", RequestHelper.constructUrlString(url, parameters));
        Call call = describe.apply(context, target).accountFromToken(null);
        AtomicReference<Received> latest = new AtomicReference<>();
        try {
            guard.execute(call, () -> {
                Received received = send(target);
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
            if (received.status >= 400) {
                throw new FailedRequestException(headers, text, null);
            }
            return new ResponseWrapper(text, headers);
        }
    }

    private static Received send(Call target) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) target.uri().toURL().openConnection();
        connection.setConnectTimeout((int) GuardedMeta.CONNECT_TIMEOUT.toMillis());
        connection.setReadTimeout((int) GuardedMeta.SILENCE.toMillis());
        connection.setRequestProperty("User-Agent", APIRequest.USER_AGENT);
        int status = connection.getResponseCode();
        InputStream body = status < 400
                ? connection.getInputStream()
                : requireNonNullElseGet(connection.getErrorStream(), InputStream::nullInputStream);
        return new Received(status, connection.getHeaderFields(), new ReplayStream(body));
    }
}
