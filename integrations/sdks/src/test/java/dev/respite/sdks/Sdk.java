package dev.respite.sdks;

import com.google.api.client.googleapis.services.json.AbstractGoogleJsonClient;
import com.google.api.client.googleapis.services.json.AbstractGoogleJsonClientRequest;
import com.google.api.client.http.HttpRequestInitializer;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.GenericJson;
import com.google.api.client.json.gson.GsonFactory;
import com.restfb.DefaultFacebookClient;
import com.restfb.FacebookEndpoints;
import com.restfb.Parameter;
import com.restfb.Version;
import com.restfb.json.JsonObject;
import dev.respite.testkit.LoopbackServer;
import feign.Feign;
import feign.Headers;
import feign.RequestLine;
import feign.Response;
import feign.TypedResponse;
import java.io.IOException;
import java.util.Properties;
import twitter4j.Twitter;

/** Each real SDK, set up as docs/clients.md says, making one POST with a canary for a token. */
enum Sdk {
    RESTFB,
    GOOGLE,
    TWITTER4J,
    FEIGN;

    static final String TOKEN = "CANARY";

    Object post(LoopbackServer server) throws Exception {
        return switch (this) {
            case RESTFB ->
                restFb(server).publishWithResult("123/feed", JsonObject.class, Parameter.with("message", "hi"));
            case GOOGLE -> google(server, request -> request.setFollowRedirects(false));
            case TWITTER4J -> twitter(server).v1().tweets().updateStatus("hi");
            case FEIGN -> feign(server).post("hi");
        };
    }

    static DefaultFacebookClient restFb(LoopbackServer server) {
        return at(server, new DefaultFacebookClient(TOKEN, Version.LATEST));
    }

    static DefaultFacebookClient at(LoopbackServer server, DefaultFacebookClient client) {
        client.setFacebookEndpointUrls(new FacebookEndpoints() {
            @Override
            public String getGraphEndpoint() {
                return server.uri("").toString();
            }
        });
        return client;
    }

    /** The classes that Google generates for YouTube are just such subclasses. */
    static GenericJson google(LoopbackServer server, HttpRequestInitializer initializer) throws IOException {
        var builder =
                new AbstractGoogleJsonClient.Builder(
                        new NetHttpTransport(),
                        new GsonFactory(),
                        server.uri("/").toString(),
                        "",
                        initializer,
                        false) {
                    @Override
                    public AbstractGoogleJsonClient build() {
                        return new AbstractGoogleJsonClient(this) {};
                    }
                };
        var request = new AbstractGoogleJsonClientRequest<>(
                builder.setApplicationName("test").build(),
                "POST",
                "youtube/v3/playlists",
                new GenericJson(),
                GenericJson.class) {};
        request.getRequestHeaders().setAuthorization("Bearer " + TOKEN);
        return request.set("key", TOKEN).setDisableGZipContent(true).execute();
    }

    private static Twitter twitter(LoopbackServer server) {
        Properties properties = new Properties();
        properties.setProperty("restBaseURL", server.uri("/1.1/").toString());
        return Twitter.newBuilder()
                .load(properties)
                .oAuthConsumer("app", "secret")
                .oAuthAccessToken("1-" + TOKEN, "secret")
                .build();
    }

    static Api feign(LoopbackServer server) {
        return Feign.builder()
                .addCapability(new RespiteCapability())
                .target(Api.class, server.uri("").toString());
    }

    @Headers("Authorization: Bearer " + TOKEN)
    interface Api {
        @RequestLine("POST /posts?access_token=" + TOKEN)
        String post(String body);

        @RequestLine("POST /posts")
        String postNothing();

        @RequestLine("GET /posts")
        String get();

        @RequestLine("GET /posts")
        Response raw();

        @RequestLine("GET /posts")
        TypedResponse<String> typed();
    }
}
