package dev.respite.platform;

import java.net.URI;
import java.util.List;

/** The built-in platforms. */
public final class Platforms {
    /** Any server that speaks {@code Retry-After} or the IETF RateLimit fields. */
    public static final Platform HTTP = Http.PLATFORM;

    public static final Platform X = XApi.PLATFORM;

    /** Facebook, Instagram, Threads, WhatsApp and the Marketing API. */
    public static final Platform META = Meta.PLATFORM;

    public static final Platform LINKEDIN = LinkedIn.PLATFORM;
    public static final Platform TIKTOK = TikTok.PLATFORM;
    public static final Platform YOUTUBE = YouTube.PLATFORM;
    public static final Platform BLUESKY = Bluesky.PLATFORM;
    public static final Platform PINTEREST = Pinterest.PLATFORM;
    public static final Platform REDDIT = Reddit.PLATFORM;
    public static final Platform MASTODON = Mastodon.PLATFORM;
    public static final Platform DISCORD = Discord.PLATFORM;
    public static final Platform TELEGRAM = Telegram.PLATFORM;
    public static final Platform SLACK = Slack.PLATFORM;
    public static final Platform TWITCH = Twitch.PLATFORM;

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
