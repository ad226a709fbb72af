package dev.respite.examples.docs;

import static java.net.http.HttpResponse.BodyHandlers.ofString;

import com.restfb.DefaultFacebookClient;
import com.restfb.DefaultJsonMapper;
import com.restfb.DefaultWebRequestor;
import com.restfb.FacebookClient;
import com.restfb.Parameter;
import com.restfb.Version;
import com.restfb.WebRequestor;
import com.restfb.types.GraphResponse;
import dev.respite.Guard;
import dev.respite.Permit;
import dev.respite.http.Call;
import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.http.UrlConnections;
import dev.respite.limit.Block;
import dev.respite.okhttp.BlockedIOException;
import dev.respite.okhttp.CallTag;
import dev.respite.okhttp.GuardedOkHttp;
import dev.respite.platform.Platforms;
import dev.respite.sdks.RespiteCapability;
import feign.Feign;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import retrofit2.http.Body;
import retrofit2.http.POST;
import retrofit2.http.Tag;

/** The snippets of docs/clients.md. */
final class Clients {
    private Clients() {}

    static HttpClient jdk(Guard guard) {
        HttpClient http = guard.wrap(HttpClient.newHttpClient());
        return http;
    }

    static HttpClient jdkForAnAccount(Guard guard, HttpClient http) {
        HttpClient reports =
                guard.wrap(http, (request, call) -> call.account("42").background());
        return reports;
    }

    static InputStream stream(Guard guard, Call call, HttpClient http, HttpRequest request) throws Exception {
        HttpResponse<InputStream> response = guard.execute(call, () -> http.send(request, ReplayStream.bodyHandler()));
        return response.body();
    }

    static Reply urlConnection(Guard guard, URI uri) throws IOException {
        Reply reply = guard.execute(Call.of("GET", uri).account("42"), () -> {
            HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
            return UrlConnections.reply(connection);
        });
        return reply;
    }

    static Optional<Block> twoSteps(Guard guard, Call call, Supplier<Reply> send) {
        Permit permit = guard.permit(call);
        Optional<Block> refusal = permit.record(send.get());
        return refusal;
    }

    static void okHttp(Guard guard, RequestBody body, Consumer<String> published, Consumer<Instant> reschedule)
            throws IOException {
        OkHttpClient client = GuardedOkHttp.wrap(guard, new OkHttpClient());
        Request request = new Request.Builder()
                .url("https://api.x.com/2/tweets")
                .post(body)
                .tag(CallTag.class, call -> call.account("42").background())
                .build();
        try (Response response = client.newCall(request).execute()) {
            published.accept(response.body().string());
        } catch (BlockedIOException e) {
            reschedule.accept(e.block().retryAt());
        }
    }

    interface Tweets {
        @POST("2/tweets")
        retrofit2.Call<ResponseBody> publish(@Tag CallTag tag, @Body RequestBody tweet);
    }

    static void restFb(Guard guard, FacebookClient facebook, Parameter message, Consumer<Instant> reschedule) {
        Call call = Call.of("POST", "https://graph.facebook.com/1234/feed").account("42");
        guard.attempt(call, () -> facebook.publishWithResult("1234/feed", GraphResponse.class, message))
                .peekLeft(block -> reschedule.accept(block.retryAt()));
    }

    static FacebookClient restFbOnAGuardedClient(Guard guard, String token) {
        HttpClient http = guard.wrap(HttpClient.newHttpClient(), (request, call) -> call.account("42"));
        WebRequestor requestor = new DefaultWebRequestor(http) {};
        FacebookClient facebook = new DefaultFacebookClient(token, requestor, new DefaultJsonMapper(), Version.LATEST);
        return facebook;
    }

    static Feign.Builder feign() {
        Feign.Builder builder = Feign.builder().addCapability(new RespiteCapability());
        return builder;
    }

    static void nested(Guard guard, Call call, HttpClient http, HttpRequest request, Consumer<Instant> reschedule)
            throws Exception {
        HttpClient guarded = guard.wrap(http);
        guard.attempt(call, () -> guarded.send(request, ofString()))
                .peekLeft(block -> reschedule.accept(block.retryAt()));
    }

    /** Stands for some client's own response type. */
    record ApiResponse(int status, Map<String, List<String>> headers, String body) {}

    static Guard reader() {
        ReplyReader reader = outcome -> outcome instanceof ApiResponse response
                ? Reply.of(response.status(), response.headers(), response.body())
                : null;
        Guard guard = Guard.builder(Platforms.X).reader(reader).build();
        return guard;
    }
}
