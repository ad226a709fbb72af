package dev.respite.examples.clients;

import static dev.respite.examples.clients.Scenario.TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.Page;
import com.google.api.client.http.HttpRequestInitializer;
import com.google.api.services.youtube.YouTube;
import com.google.api.services.youtube.model.Playlist;
import com.pengrad.telegrambot.TelegramBot;
import com.restfb.DefaultFacebookClient;
import com.restfb.DefaultJsonMapper;
import com.restfb.DefaultWebRequestor;
import com.restfb.FacebookEndpoints;
import com.restfb.Parameter;
import com.restfb.Version;
import com.restfb.json.JsonObject;
import com.slack.api.Slack;
import com.slack.api.SlackConfig;
import com.twitter.clientlib.TwitterCredentialsOAuth2;
import com.twitter.clientlib.api.TwitterApi;
import com.twitter.clientlib.model.TweetCreateRequest;
import dev.respite.http.UrlConnections;
import dev.respite.sdks.RespiteCapability;
import feign.Feign;
import feign.RequestLine;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.Entity;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Callable;
import okhttp3.FormBody;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.ResponseBody;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.eclipse.microprofile.rest.client.RestClientBuilder;
import org.jboss.resteasy.reactive.client.impl.ClientBuilderImpl;
import org.telegram.telegrambots.meta.TelegramUrl;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;
import org.telegram.telegrambots.meta.generics.TelegramClient;
import retrofit2.Retrofit;
import retrofit2.http.POST;
import twitter4j.Twitter;

/** How each client, pointed at loopback, publishes one post with a canary for a token. */
final class Posts {
    static final String FEED = "/1234/feed?access_token=" + TOKEN;
    static final HttpRequestInitializer GOOGLE_CREDENTIALS =
            request -> request.getHeaders().setAuthorization("Bearer " + TOKEN);

    private Posts() {}

    static Callable<Object> jdk(Scenario on, HttpClient client) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(on.url(FEED)))
                .POST(HttpRequest.BodyPublishers.ofString("Hello"))
                .build();
        return () -> client.send(request, BodyHandlers.ofString());
    }

    static Callable<Object> urlConnection(Scenario on) {
        return () -> {
            var connection =
                    (HttpURLConnection) URI.create(on.url(FEED)).toURL().openConnection();
            connection.setDoOutput(true);
            try (OutputStream body = connection.getOutputStream()) {
                body.write("Hello".getBytes(UTF_8));
            }
            return UrlConnections.reply(connection);
        };
    }

    static Callable<Object> okHttp(Scenario on, OkHttpClient client) {
        var form = new FormBody.Builder().add("message", "Hello").build();
        return () -> client.newCall(
                        new Request.Builder().url(on.url(FEED)).post(form).build())
                .execute();
    }

    interface RetrofitFeed {
        @POST(FEED)
        retrofit2.Call<ResponseBody> post();
    }

    static Callable<Object> retrofit(Scenario on, OkHttpClient client) {
        var feed = new Retrofit.Builder()
                .baseUrl(on.url("/"))
                .client(client)
                .build()
                .create(RetrofitFeed.class);
        return () -> feed.post().execute();
    }

    static Callable<Object> apache(Scenario on, CloseableHttpClient client) {
        on.closing(client);
        return () -> client.executeOpen(
                null,
                ClassicRequestBuilder.post(on.url(FEED)).setEntity("Hello").build(),
                null);
    }

    static Callable<Object> jaxRs(Scenario on, Client client, Class<?> result) {
        on.closing(client);
        return () -> client.target(on.url(FEED)).request().post(Entity.text("Hello"), result);
    }

    /** Quarkus's REST client, outside Quarkus. */
    static ClientBuilder quarkus() {
        return new ClientBuilderImpl();
    }

    public interface MicroProfileFeed extends AutoCloseable {
        @jakarta.ws.rs.POST
        @Path("/1234/feed")
        String post(@QueryParam("access_token") String token, String message);
    }

    static Callable<Object> microProfile(Scenario on, RestClientBuilder builder) {
        MicroProfileFeed feed =
                on.closing(builder.baseUri(URI.create(on.url(""))).build(MicroProfileFeed.class));
        return () -> feed.post(TOKEN, "Hello");
    }

    interface FeignFeed {
        @RequestLine("POST " + FEED)
        String post(String message);
    }

    static Callable<Object> feign(Scenario on) {
        FeignFeed feed = Feign.builder().addCapability(new RespiteCapability()).target(FeignFeed.class, on.url(""));
        return () -> feed.post("Hello");
    }

    static Callable<Object> meta(APIContext context) {
        return () -> new Page("1234", context).createFeed().setMessage("Hello").execute();
    }

    static Callable<Object> restFb(Scenario on, HttpClient http) {
        var facebook = new DefaultFacebookClient(
                TOKEN, new DefaultWebRequestor(http) {}, new DefaultJsonMapper(), Version.LATEST);
        facebook.setFacebookEndpointUrls(new FacebookEndpoints() {
            @Override
            public String getGraphEndpoint() {
                return on.url("");
            }
        });
        return () -> facebook.publishWithResult("1234/feed", JsonObject.class, Parameter.with("message", "Hello"));
    }

    static YouTube atLoopback(Scenario on, YouTube.Builder builder) {
        return builder.setRootUrl(on.url("/")).setApplicationName("test").build();
    }

    static Callable<Object> youTube(Scenario on, YouTube.Builder builder) {
        YouTube youTube = atLoopback(on, builder);
        return () ->
                youTube.playlists().insert(List.of("snippet"), new Playlist()).execute();
    }

    static TwitterCredentialsOAuth2 xCredentials() {
        return new TwitterCredentialsOAuth2("client", "secret", TOKEN, "refresh");
    }

    static Callable<Object> x(Scenario on, TwitterApi x) {
        x.getApiClient().setBasePath(on.url(""));
        return () ->
                x.tweets().createTweet(new TweetCreateRequest().text("Hello")).executeWithHttpInfo();
    }

    static Callable<Object> twitter4j(Scenario on) {
        Properties properties = new Properties();
        properties.setProperty("restBaseURL", on.url("/1.1/"));
        Twitter twitter = Twitter.newBuilder()
                .load(properties)
                .oAuthConsumer("app", "secret")
                .oAuthAccessToken("1-" + TOKEN, "secret")
                .build();
        return () -> twitter.v1().tweets().updateStatus("Hello");
    }

    static SlackConfig slackConfig(Scenario on) {
        SlackConfig config = new SlackConfig();
        config.setMethodsEndpointUrlPrefix(on.url("/api/"));
        return config;
    }

    static Callable<Object> slack(Slack slack) {
        // The client sends its auth.test once for each token that the JVM has not seen.
        String token = TOKEN + UUID.randomUUID();
        return () ->
                slack.methods(token).chatPostMessage(post -> post.channel("C1").text("Hello"));
    }

    static Callable<Object> slackWebhook(Scenario on, Slack slack) {
        return () -> slack.send(on.url("/services/T1/B1/" + TOKEN), "{\"text\":\"Hello\"}");
    }

    static TelegramBot atLoopback(Scenario on, TelegramBot.Builder builder) {
        return builder.apiUrl(on.url("/bot")).fileApiUrl(on.url("/file/bot")).build();
    }

    static Callable<Object> pengrad(Scenario on, TelegramBot.Builder builder) {
        TelegramBot bot = atLoopback(on, builder);
        return () -> bot.execute(new com.pengrad.telegrambot.request.SendMessage(1L, "Hello"));
    }

    static TelegramUrl telegramUrl(Scenario on) {
        return new TelegramUrl("http", "127.0.0.1", URI.create(on.url("")).getPort(), false);
    }

    static Callable<Object> telegramBots(TelegramClient bot) {
        return () -> bot.execute(new SendMessage("1", "Hello"));
    }
}
