package dev.respite.examples.docs;

import dev.respite.Guard;
import dev.respite.platform.Platforms;
import java.net.http.HttpClient;
import java.util.List;

/** The snippets that open the pages under docs/platforms. */
final class PlatformPages {
    private PlatformPages() {}

    static List<HttpClient> guardedClients() {
        HttpClient bluesky = Guard.builder(Platforms.BLUESKY).build().wrap(HttpClient.newHttpClient());
        HttpClient mastodon = Guard.builder(Platforms.MASTODON).build().wrap(HttpClient.newHttpClient());
        HttpClient api = Guard.builder(Platforms.HTTP).build().wrap(HttpClient.newHttpClient());
        HttpClient x = Guard.builder(Platforms.X).build().wrap(HttpClient.newHttpClient());
        HttpClient meta = Guard.builder(Platforms.META).build().wrap(HttpClient.newHttpClient());
        HttpClient linkedin = Guard.builder(Platforms.LINKEDIN).build().wrap(HttpClient.newHttpClient());
        HttpClient tiktok = Guard.builder(Platforms.TIKTOK).build().wrap(HttpClient.newHttpClient());
        Guard guard = Guard.builder(Platforms.YOUTUBE).budget("units", 10_000).build();
        HttpClient youtube = guard.wrap(HttpClient.newHttpClient());
        HttpClient pinterest = Guard.builder(Platforms.PINTEREST).build().wrap(HttpClient.newHttpClient());
        HttpClient reddit = Guard.builder(Platforms.REDDIT).build().wrap(HttpClient.newHttpClient());
        HttpClient discord = Guard.builder(Platforms.DISCORD).build().wrap(HttpClient.newHttpClient());
        HttpClient telegram = Guard.builder(Platforms.TELEGRAM).build().wrap(HttpClient.newHttpClient());
        HttpClient slack = Guard.builder(Platforms.SLACK).build().wrap(HttpClient.newHttpClient());
        HttpClient twitch = Guard.builder(Platforms.TWITCH).build().wrap(HttpClient.newHttpClient());
        return List.of(
                bluesky, mastodon, api, x, meta, linkedin, tiktok, youtube, pinterest, reddit, discord, telegram, slack,
                twitch);
    }
}
