package dev.respite.examples.clients;

import static dev.respite.examples.clients.Api.META;
import static dev.respite.examples.clients.Api.SLACK;
import static dev.respite.examples.clients.Api.TELEGRAM;
import static dev.respite.examples.clients.Api.X;
import static dev.respite.examples.clients.Api.YOUTUBE;
import static dev.respite.examples.clients.Posts.FEED;
import static dev.respite.examples.clients.Posts.GOOGLE_CREDENTIALS;
import static dev.respite.examples.clients.Posts.slackConfig;
import static dev.respite.examples.clients.Posts.telegramUrl;
import static dev.respite.examples.clients.Posts.xCredentials;
import static dev.respite.examples.clients.Scenario.TOKEN;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.Page;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.youtube.YouTube;
import com.pengrad.telegrambot.TelegramBot;
import com.slack.api.Slack;
import com.slack.api.util.http.SlackHttpClient;
import com.twitter.clientlib.api.TwitterApi;
import dev.respite.okhttp.GuardedOkHttp;
import dev.respite.sdks.GuardedMeta;
import dev.respite.sdks.RespiteFeature;
import jakarta.ws.rs.core.Response;
import java.net.http.HttpClient;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import okhttp3.OkHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.eclipse.microprofile.rest.client.RestClientBuilder;
import org.glassfish.jersey.client.JerseyClientBuilder;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;
import org.telegram.telegrambots.client.okhttp.OkHttpTelegramClient;

/** One row of the table in docs/clients.md: a client, and how it posts in a scenario. */
record Client(String name, Api api, Function<Scenario, Callable<Object>> connect) {
    /** Guarded as a whole, with no other setting. */
    static final List<Client> GUARDED = List.of(
            new Client("JDK", META, on -> Posts.jdk(on, on.guard.wrap(HttpClient.newHttpClient()))),
            new Client("OkHttp", META, on -> Posts.okHttp(on, GuardedOkHttp.wrap(on.guard, new OkHttpClient()))),
            new Client("Retrofit", META, on -> Posts.retrofit(on, GuardedOkHttp.wrap(on.guard, new OkHttpClient()))),
            new Client("Apache", META, on -> Posts.apache(on, Recipes.apache(on.guard))),
            new Client(
                    "Jersey",
                    META,
                    on -> Posts.jaxRs(on, Recipes.jaxRs(on.guard, new JerseyClientBuilder()), String.class)),
            new Client(
                    "RESTEasy",
                    META,
                    on -> Posts.jaxRs(on, Recipes.jaxRs(on.guard, new ResteasyClientBuilderImpl()), Response.class)),
            new Client("Quarkus", META, on -> Posts.jaxRs(on, Recipes.jaxRs(on.guard, Posts.quarkus()), String.class)),
            new Client(
                    "MicroProfile",
                    META,
                    on -> Posts.microProfile(
                            on, RestClientBuilder.newBuilder().register(new RespiteFeature(on.guard)))),
            new Client("Meta's SDK", META, on -> {
                APIContext context = on.metaContext(TOKEN);
                return () -> Recipes.meta(on.guard, context);
            }),
            new Client("Meta's SDK, asynchronous", META, on -> {
                Page page = new Page("1234", on.metaContext(TOKEN));
                GuardedMeta.install(on.guard);
                return () ->
                        page.createFeed().setMessage("Hello").executeAsync().get();
            }),
            new Client("RestFB", META, on -> Posts.restFb(on, on.guard.wrap(HttpClient.newHttpClient()))),
            new Client("Google", YOUTUBE, on -> Posts.youTube(on, Recipes.youTube(on.guard, GOOGLE_CREDENTIALS))),
            new Client("X's SDK", X, on -> Posts.x(on, Recipes.x(on.guard, xCredentials()))),
            new Client("Slack", SLACK, on -> Posts.slack(Recipes.slack(on.guard, slackConfig(on)))),
            new Client("Slack webhook", SLACK, on -> Posts.slackWebhook(on, Recipes.slack(on.guard, slackConfig(on)))),
            new Client("Pengrad", TELEGRAM, on -> Posts.pengrad(on, Recipes.pengrad(on.guard, TOKEN))),
            new Client(
                    "TelegramBots",
                    TELEGRAM,
                    on -> Posts.telegramBots(Recipes.telegramBots(on.guard, TOKEN, telegramUrl(on)))));

    /** Guarded in ways that a lambda around them would not see: on a coroutine's thread, or by Spring's own guard. */
    static final List<Client> GUARDED_ELSEWHERE = List.of(
            new Client("Ktor", META, on -> {
                var ktor = on.closing(KotlinRecipes.ktor(on.guard));
                return () -> KotlinRecipes.startPost(ktor, on.url(FEED), TOKEN).get();
            }),
            new Client("Coroutines", META, on -> {
                var ktor = on.closing(KotlinRecipes.unguardedKtor());
                return () -> KotlinRecipes.startPublish(on.guard, ktor, on.url(FEED), TOKEN)
                        .get();
            }),
            new Client("RestClient", META, SpringPosts::restClient),
            new Client("WebClient", META, SpringPosts::webClient));

    /** Unguarded, with the settings that the docs give so that they do not resend by themselves. */
    static final List<Client> BARE = List.of(
            new Client("JDK", META, on -> Posts.jdk(on, HttpClient.newHttpClient())),
            new Client("OkHttp", META, on -> Posts.okHttp(on, noResends())),
            new Client("Retrofit", META, on -> Posts.retrofit(on, noResends())),
            new Client(
                    "Apache",
                    META,
                    on -> Posts.apache(
                            on, HttpClients.custom().disableAutomaticRetries().build())),
            new Client(
                    "RESTEasy", META, on -> Posts.jaxRs(on, new ResteasyClientBuilderImpl().build(), Response.class)),
            new Client(
                    "RESTEasy, throwing",
                    META,
                    on -> Posts.jaxRs(on, new ResteasyClientBuilderImpl().build(), String.class)),
            new Client("Quarkus", META, on -> Posts.jaxRs(on, Posts.quarkus().build(), String.class)),
            new Client("MicroProfile", META, on -> Posts.microProfile(on, RestClientBuilder.newBuilder())),
            new Client("Feign", META, Posts::feign),
            new Client("RestFB", META, on -> Posts.restFb(on, HttpClient.newHttpClient())),
            new Client(
                    "Google",
                    YOUTUBE,
                    on -> Posts.youTube(
                            on, new YouTube.Builder(new NetHttpTransport(), new GsonFactory(), GOOGLE_CREDENTIALS))),
            new Client("X's SDK", X, on -> {
                TwitterApi x = new TwitterApi(xCredentials());
                x.getApiClient().setHttpClient(noResends());
                return Posts.x(on, x);
            }),
            new Client("Slack", SLACK, on -> Posts.slack(bareSlack(on))),
            new Client("Slack webhook", SLACK, on -> Posts.slackWebhook(on, bareSlack(on))),
            new Client(
                    "Pengrad",
                    TELEGRAM,
                    on -> Posts.pengrad(on, new TelegramBot.Builder(TOKEN).okHttpClient(noResends()))),
            new Client(
                    "TelegramBots",
                    TELEGRAM,
                    on -> Posts.telegramBots(new OkHttpTelegramClient(noResends(), TOKEN, telegramUrl(on)))));

    /** Unguarded, and kept from resending only by a setting of the whole JVM. */
    static final List<Client> BARE_ON_URL_CONNECTION = List.of(
            new Client("HttpURLConnection", META, Posts::urlConnection),
            new Client("Jersey", META, on -> Posts.jaxRs(on, new JerseyClientBuilder().build(), Response.class)),
            new Client(
                    "Jersey, throwing", META, on -> Posts.jaxRs(on, new JerseyClientBuilder().build(), String.class)),
            new Client("Meta's SDK", META, on -> Posts.meta(on.metaContext(TOKEN))),
            new Client("Twitter4J", X, Posts::twitter4j));

    private static OkHttpClient noResends() {
        return new OkHttpClient.Builder().retryOnConnectionFailure(false).build();
    }

    private static Slack bareSlack(Scenario on) {
        return Slack.getInstance(slackConfig(on), new SlackHttpClient(noResends()));
    }

    @Override
    public String toString() {
        return name;
    }
}
