package dev.respite.benchmarks.workloads;

import static dev.respite.benchmarks.workloads.Figure.REFUSED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.ZoneOffset.UTC;

import dev.respite.benchmarks.workloads.Limit.Draw;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedBluesky;
import dev.respite.testkit.SimulatedLinkedIn;
import dev.respite.testkit.SimulatedMeta;
import dev.respite.testkit.SimulatedTikTok;
import dev.respite.testkit.SimulatedX;
import dev.respite.testkit.SimulatedYouTube;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** What an app asks of each platform: a little for most accounts, and more than a limit allows for a few. */
final class PlatformMixes {
    static final String LINKEDIN_READ = "GET https://api.linkedin.com/rest/posts/urn%3Ali%3Ashare%3A{id}";
    static final String TIKTOK_POLL = "POST https://open.tiktokapis.com/v2/post/publish/status/fetch/";
    static final String X_POST = "POST https://api.x.com/2/tweets";
    static final String X_DELETE = "DELETE https://api.x.com/2/tweets/{id}";

    /** The size is the number of accounts. */
    static final List<Workload> ALL = List.of(
            mix("x", PlatformMixes::x),
            mix("meta", PlatformMixes::meta),
            mix("linkedin", PlatformMixes::linkedIn).aiming(REFUSED.atMost(896)),
            mix("tiktok", PlatformMixes::tikTok),
            mix("youtube", PlatformMixes::youTube),
            mix("bluesky", PlatformMixes::bluesky));

    private PlatformMixes() {}

    private static Workload mix(String platform, Consumer<Scene> setUp) {
        return Workload.of(
                "mix-" + platform, 600, 10_000, setUp.andThen(scene -> scene.platform = Platforms.named(platform)));
    }

    /** Every account publishes a few posts, and one in ten deletes its old ones. */
    private static void x(Scene scene) {
        Limit day = xAppDay(10_000);
        scene.server = () -> Server.of(clock -> new SimulatedX(clock).appDailyLimit(day.size));
        scene.addForAccounts(
                1, 0, 3, X_POST, day.costing(1), Limit.fixed(100, ofMinutes(15)).costing(1));
        scene.addForAccounts(
                10, 60, 180, X_DELETE, Limit.fixed(50, ofMinutes(15)).costing(1));
    }

    static Limit xAppDay(int posts) {
        return Limit.fixed(posts, ofDays(1)).forTheApp().refusingWith("x-app-limit-24hour-remaining", "0");
    }

    /** Every Page's insights are read, and one account in a hundred edits its ads in bulk. */
    private static void meta(Scene scene) {
        // Meta allows 200 an hour for each daily active user, and one account in twenty is active.
        Limit app =
                Limit.sliding(200 * Math.max(1, scene.size / 20), ofHours(1)).forTheApp();
        Limit ads = Limit.sliding(300, ofHours(1));
        scene.server = () -> Server.of(clock -> new SimulatedMeta(clock).appLimit(app.size, ofHours(1)));
        scene.addForAccounts(1, 5, 25, "GET https://graph.facebook.com/v23.0/{id}/insights", app.costing(1));
        scene.addForAccounts(100, 400, 800, "POST https://graph.facebook.com/v23.0/act_{id}/ads", ads.costing(1));
    }

    /** Every member's latest posts are read, and one in 25 has its history fetched. */
    private static void linkedIn(Scene scene) {
        Limit member = Limit.daily(150, UTC).refusingWith("MEMBER");
        Limit app = Limit.daily(100_000, UTC).forTheApp();
        scene.server = () -> Server.of(
                clock -> new SimulatedLinkedIn(clock).appDailyLimit(app.size).memberDailyLimit(member.size));
        scene.quotas = guard -> guard.budget("app-day", app.size).budget("member-day", member.size);
        scene.addForAccounts(1, 1, 9, LINKEDIN_READ, member.costing(1), app.costing(1));
        scene.addForAccounts(25, 160, 320, LINKEDIN_READ, member.costing(1), app.costing(1));
    }

    /** Every creator posts a few videos and polls their status, and one in twenty posts a back catalogue. */
    private static void tikTok(Scene scene) {
        Draw cap = Limit.sliding(15, ofDays(1)).refusingWith("too_many_posts").costing(1);
        Draw starts = Limit.sliding(6, ofMinutes(1)).costing(1);
        Draw polls = Limit.sliding(30, ofMinutes(1)).costing(1);
        String post = "POST https://open.tiktokapis.com/v2/post/publish/video/init/";
        scene.server = () -> Server.of(SimulatedTikTok::new);
        scene.addForAccounts(1, 1, 8, post, cap, starts);
        scene.addForAccounts(1, 1, 8, TIKTOK_POLL, polls);
        scene.addForAccounts(20, 15, 20, post, cap, starts);
        scene.addForAccounts(20, 30, 60, TIKTOK_POLL, polls);
    }

    /** Every channel reads and updates a few videos, and one retitles its whole archive. */
    private static void youTube(Scene scene) {
        // The default quota, or one that Google has extended as the app grew.
        Limit units =
                Limit.daily(Math.max(10_000, 150 * scene.size), Refusal.PACIFIC).forTheApp();
        String videos = " https://www.googleapis.com/youtube/v3/videos?part=snippet";
        scene.server = () -> Server.of(clock -> new SimulatedYouTube(clock).dailyUnits(units.size));
        scene.quotas = guard -> guard.budget("units", units.size);
        scene.addForAccounts(1, 2, 8, "GET" + videos, units.costing(1));
        scene.addForAccounts(1, 2, 8, "PUT" + videos, units.costing(50));
        scene.addForAccounts(scene.size, 250, 350, "PUT" + videos, units.costing(50));
    }

    /** From one address, every account creates a few records, and one in 500 imports an archive. */
    private static void bluesky(Scene scene) {
        Draw[] create = {
            blueskyAddress().costing(1),
            blueskyPolicy(5000, ofHours(1)).costing(3),
            blueskyPolicy(35_000, ofDays(1)).costing(3)
        };
        String request = "POST https://bsky.social/xrpc/com.atproto.repo.createRecord";
        scene.server = () -> Server.of(SimulatedBluesky::new);
        scene.addForAccounts(1, 2, 12, request, create);
        scene.addForAccounts(500, 2000, 3000, request, create);
    }

    static Limit blueskyAddress() {
        return blueskyPolicy(3000, ofMinutes(5)).forTheApp();
    }

    private static Limit blueskyPolicy(int points, Duration window) {
        return Limit.fixed(points, window).refusingWith("ratelimit-policy", points + ";w=" + window.toSeconds());
    }
}
