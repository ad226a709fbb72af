package dev.respite.examples.docs;

import dev.respite.Guard;
import dev.respite.platform.Platforms;
import java.net.http.HttpClient;
import java.util.List;

/** The snippets of docs/platforms/bluesky.md and mastodon.md. */
final class OpenServerPages {
    private OpenServerPages() {}

    static List<HttpClient> guardedClients() {
        HttpClient bluesky = Guard.builder(Platforms.BLUESKY).build().wrap(HttpClient.newHttpClient());
        HttpClient mastodon = Guard.builder(Platforms.MASTODON).build().wrap(HttpClient.newHttpClient());
        return List.of(bluesky, mastodon);
    }
}
