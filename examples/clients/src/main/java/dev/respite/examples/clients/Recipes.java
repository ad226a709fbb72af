package dev.respite.examples.clients;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.Page;
import com.google.api.client.http.HttpRequestInitializer;
import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.youtube.YouTube;
import com.pengrad.telegrambot.TelegramBot;
import com.slack.api.Slack;
import com.slack.api.SlackConfig;
import com.slack.api.util.http.SlackHttpClient;
import com.twitter.clientlib.ApiClient;
import com.twitter.clientlib.TwitterCredentialsOAuth2;
import com.twitter.clientlib.api.TwitterApi;
import dev.respite.Guard;
import dev.respite.okhttp.GuardedOkHttp;
import dev.respite.sdks.GuardedApache;
import dev.respite.sdks.GuardedGoogle;
import dev.respite.sdks.GuardedMeta;
import dev.respite.sdks.RespiteFeature;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import okhttp3.OkHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.telegram.telegrambots.client.okhttp.OkHttpTelegramClient;
import org.telegram.telegrambots.meta.TelegramUrl;
import org.telegram.telegrambots.meta.generics.TelegramClient;

/** Each SDK behind a guard, as docs/clients.md shows it. */
final class Recipes {
    private Recipes() {}

    static Object meta(Guard guard, APIContext context) throws Exception {
        GuardedMeta.install(guard);
        Page page = new Page("1234", context).createFeed().setMessage("Hello").execute();
        return page;
    }

    static YouTube.Builder youTube(Guard guard, HttpRequestInitializer credentials) {
        HttpTransport transport = GuardedGoogle.wrap(guard, new NetHttpTransport());
        YouTube.Builder youTube = new YouTube.Builder(transport, GsonFactory.getDefaultInstance(), credentials);
        return youTube;
    }

    static CloseableHttpClient apache(Guard guard) {
        CloseableHttpClient client =
                GuardedApache.wrap(guard, HttpClients.custom()).build();
        return client;
    }

    static Client jaxRs(Guard guard, ClientBuilder builder) {
        Client client = builder.register(new RespiteFeature(guard)).build();
        return client;
    }

    static TwitterApi x(Guard guard, TwitterCredentialsOAuth2 credentials) {
        ApiClient client = new ApiClient(GuardedOkHttp.wrap(guard, new OkHttpClient()));
        client.setTwitterCredentials(credentials);
        TwitterApi x = new TwitterApi(client);
        return x;
    }

    static Slack slack(Guard guard, SlackConfig config) {
        OkHttpClient http = GuardedOkHttp.wrap(guard, SlackHttpClient.buildOkHttpClient(config));
        Slack slack = Slack.getInstance(config, new SlackHttpClient(http));
        return slack;
    }

    static TelegramBot.Builder pengrad(Guard guard, String token) {
        OkHttpClient http = GuardedOkHttp.wrap(guard, new OkHttpClient());
        TelegramBot.Builder bot = new TelegramBot.Builder(token).okHttpClient(http);
        return bot;
    }

    static TelegramClient telegramBots(Guard guard, String token, TelegramUrl url) {
        OkHttpClient http = GuardedOkHttp.wrap(guard, new OkHttpClient());
        TelegramClient bot = new OkHttpTelegramClient(http, token, url);
        return bot;
    }
}
