package dev.respite.platform;

import dev.respite.internal.platforms.Bluesky;
import dev.respite.internal.platforms.Discord;
import dev.respite.internal.platforms.Http;
import dev.respite.internal.platforms.LinkedIn;
import dev.respite.internal.platforms.Mastodon;
import dev.respite.internal.platforms.Meta;
import dev.respite.internal.platforms.Pinterest;
import dev.respite.internal.platforms.Reddit;
import dev.respite.internal.platforms.Slack;
import dev.respite.internal.platforms.Telegram;
import dev.respite.internal.platforms.TikTok;
import dev.respite.internal.platforms.Twitch;
import dev.respite.internal.platforms.XApi;
import dev.respite.internal.platforms.YouTube;
import dev.respite.internal.rules.Names;
import java.net.URI;
import java.util.List;

/** The built-in platforms. */
public final class Platforms {
    /** Any server that speaks {@code Retry-After} or the IETF RateLimit fields. */
    public static final Platform HTTP = new Platform(Http.TABLE);

    public static final Platform X = new Platform(XApi.TABLE);

    /** Facebook, Instagram, Threads, WhatsApp and the Marketing API. */
    public static final Platform META = new Platform(Meta.TABLE);

    public static final Platform LINKEDIN = new Platform(LinkedIn.TABLE);
    public static final Platform TIKTOK = new Platform(TikTok.TABLE);
    public static final Platform YOUTUBE = new Platform(YouTube.TABLE);
    public static final Platform BLUESKY = new Platform(Bluesky.TABLE);
    public static final Platform PINTEREST = new Platform(Pinterest.TABLE);
    public static final Platform REDDIT = new Platform(Reddit.TABLE);
    public static final Platform MASTODON = new Platform(Mastodon.TABLE);
    public static final Platform DISCORD = new Platform(Discord.TABLE);
    public static final Platform TELEGRAM = new Platform(Telegram.TABLE);
    public static final Platform SLACK = new Platform(Slack.TABLE);
    public static final Platform TWITCH = new Platform(Twitch.TABLE);

    private static final List<Platform> ALL = List.of(
            HTTP, X, META, LINKEDIN, TIKTOK, YOUTUBE, BLUESKY, PINTEREST, REDDIT, MASTODON, DISCORD, TELEGRAM, SLACK,
            TWITCH);

    private Platforms() {}

    public static List<Platform> all() {
        return ALL;
    }

    /** The platform of this name in any letter case, or an {@link IllegalArgumentException} that lists the names. */
    public static Platform named(String name) {
        return Names.find("platform", name, ALL, Platform::name);
    }

    /** The platform that serves a URL, or {@link #HTTP}. */
    public static Platform of(URI uri) {
        return ALL.stream().filter(platform -> platform.serves(uri)).findFirst().orElse(HTTP);
    }
}
