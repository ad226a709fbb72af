package dev.respite.sdks;

import static java.util.Objects.requireNonNull;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.APIRequest;
import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.okhttp.GuardedOkHttp;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.function.BiFunction;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.Authenticator;
import okhttp3.OkHttpClient;

/**
 * Puts Meta's Business SDK behind a {@link Guard}, for its blocking and asynchronous methods and its batches.
 *
 * <pre>{@code
 * GuardedMeta.install(guard);
 * }</pre>
 *
 * <p>Unlike the SDK's own executors, these never send a write again after a dropped connection. Uploads and
 * asynchronous requests go through the OkHttp that the SDK brings, and the rest through {@link HttpsURLConnection}. Both
 * have the JVM's proxy and TLS settings.
 */
public final class GuardedMeta {
    /** The SDK sets no timeout, and an insights query can run for minutes. */
    static final Duration SILENCE = Duration.ofMinutes(10);

    static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    private GuardedMeta() {}

    /**
     * Makes the SDK {@linkplain Guard#execute execute} every request, with a digest of its token as the account. The SDK
     * has one executor for the whole JVM. A block is among the causes of its {@code FailedRequestException}.
     */
    public static void install(Guard guard) {
        install(guard, (context, call) -> call);
    }

    /** As {@link #install(Guard)}, with a function that may give each call its account, priority or cost. */
    public static void install(Guard guard, BiFunction<APIContext, Call, Call> describe) {
        SendOnceSockets sockets = new SendOnceSockets();
        MetaRequests requests = new MetaRequests(GuardedOkHttp.wrap(guard, client(sockets)), requireNonNull(describe));
        MetaConnections connections = new MetaConnections(guard, describe, sockets);
        APIRequest.changeRequestExecutor(new MetaExecutors.Blocking(connections, requests));
        APIRequest.changeAsyncRequestExecutor(new MetaExecutors.Async(requests));
    }

    private static OkHttpClient client(SSLSocketFactory sockets) {
        return new OkHttpClient.Builder()
                .sslSocketFactory(sockets, defaultTrustManager())
                .proxyAuthenticator(Authenticator.JAVA_NET_AUTHENTICATOR)
                .connectTimeout(CONNECT_TIMEOUT)
                .readTimeout(SILENCE)
                .writeTimeout(SILENCE)
                .build();
    }

    /** OkHttp insists on one, for pinning and to list a peer's certificates. The socket factory decides whom to trust. */
    private static X509TrustManager defaultTrustManager() {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot load the JVM's trust store", e);
        }
    }
}
