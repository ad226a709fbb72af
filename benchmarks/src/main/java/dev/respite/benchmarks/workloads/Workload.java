package dev.respite.benchmarks.workloads;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.ZoneOffset.UTC;

import dev.respite.benchmarks.workloads.Limit.Draw;
import dev.respite.benchmarks.workloads.Limit.Known;
import dev.respite.testkit.Response;
import dev.respite.testkit.SimulatedBluesky;
import dev.respite.testkit.SimulatedLinkedIn;
import dev.respite.testkit.SimulatedMeta;
import dev.respite.testkit.SimulatedPlatform;
import dev.respite.testkit.SimulatedTikTok;
import dev.respite.testkit.SimulatedX;
import dev.respite.testkit.SimulatedYouTube;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.Predicate;

/** What an app asks of each platform: a little for most accounts, and more than a limit allows for a few. */
enum Workload {
    /** Every account publishes a few posts, and one in ten deletes its old ones. */
    X("X", true) {
        private static final int APP_POSTS = 10_000;

        @Override
        SimulatedPlatform simulator(Clock clock, int accounts) {
            return new SimulatedX(clock).appDailyLimit(APP_POSTS);
        }

        @Override
        void fill(Backlog backlog) {
            Draw day = Limit.of(APP_POSTS, ofDays(1))
                    .forTheApp()
                    .refusing(header("x-app-limit-24hour-remaining", "0"))
                    .reportedInHeader("x-app-limit-24hour-remaining")
                    .costing(1);
            backlog.add(1, 0, 3, "POST https://api.x.com/2/tweets", day, window(100));
            backlog.add(10, 60, 180, "DELETE https://api.x.com/2/tweets/{id}", window(50));
        }

        private Draw window(int calls) {
            return Limit.of(calls, ofMinutes(15))
                    .reportedInHeader("x-rate-limit-remaining")
                    .costing(1);
        }
    },

    /** Every Page's insights are read, and one account in a hundred edits its ads in bulk. */
    META("Meta", false) {
        @Override
        SimulatedPlatform simulator(Clock clock, int accounts) {
            return new SimulatedMeta(clock).appLimit(appCalls(accounts), ofHours(1));
        }

        @Override
        void fill(Backlog backlog) {
            Limit app =
                    Limit.of(appCalls(backlog.accounts), ofHours(1)).forTheApp().reportedInHeader("x-app-usage");
            Limit ads = Limit.of(300, ofHours(1)).reportedInHeader("x-business-use-case-usage");
            backlog.add(1, 5, 25, "GET https://graph.facebook.com/v23.0/{id}/insights", app.costing(1));
            backlog.add(100, 400, 800, "POST https://graph.facebook.com/v23.0/act_{id}/ads", ads.costing(1));
        }

        /** Meta allows 200 an hour for each daily active user, and one account in twenty is active. */
        private int appCalls(int accounts) {
            return 200 * Math.max(1, accounts / 20);
        }
    },

    /** Every member's latest posts are read, and one in 25 has its history fetched. */
    LINKEDIN("LinkedIn", true) {
        private static final int APP_CALLS = 100_000;
        private static final int MEMBER_CALLS = 150;

        @Override
        SimulatedPlatform simulator(Clock clock, int accounts) {
            return new SimulatedLinkedIn(clock).appDailyLimit(APP_CALLS).memberDailyLimit(MEMBER_CALLS);
        }

        @Override
        void fill(Backlog backlog) {
            Limit member = Limit.daily(MEMBER_CALLS, UTC).refusingWith("MEMBER").known(Known.BY_THE_APPS_OWNER);
            Limit app = Limit.daily(APP_CALLS, UTC).forTheApp().known(Known.BY_THE_APPS_OWNER);
            String read = "GET https://api.linkedin.com/rest/posts/urn%3Ali%3Ashare%3A{id}";
            backlog.add(1, 1, 9, read, member.costing(1), app.costing(1));
            backlog.add(25, 160, 320, read, member.costing(1), app.costing(1));
        }

        @Override
        Map<String, Integer> quotas(int accounts) {
            return Map.of("app-day", APP_CALLS, "member-day", MEMBER_CALLS);
        }
    },

    /** Every creator posts a few videos and polls their status, and one in twenty posts a back catalogue. */
    TIKTOK("TikTok", false) {
        @Override
        SimulatedPlatform simulator(Clock clock, int accounts) {
            return new SimulatedTikTok(clock);
        }

        @Override
        void fill(Backlog backlog) {
            Draw cap = Limit.of(15, ofDays(1)).refusingWith("too_many_posts").costing(1);
            Draw starts = minute(6);
            Draw polls = minute(30);
            String post = "POST https://open.tiktokapis.com/v2/post/publish/video/init/";
            String poll = "POST https://open.tiktokapis.com/v2/post/publish/status/fetch/";
            backlog.add(1, 1, 8, post, cap, starts);
            backlog.add(1, 1, 8, poll, polls);
            backlog.add(20, 15, 20, post, cap, starts);
            backlog.add(20, 30, 60, poll, polls);
        }

        private Draw minute(int calls) {
            return Limit.of(calls, ofMinutes(1)).known(Known.BY_EVERYBODY).costing(1);
        }
    },

    /** Every channel reads and updates a few videos, and one retitles its whole archive. */
    YOUTUBE("YouTube", true) {
        @Override
        SimulatedPlatform simulator(Clock clock, int accounts) {
            return new SimulatedYouTube(clock).dailyUnits(units(accounts));
        }

        @Override
        void fill(Backlog backlog) {
            Limit units =
                    Limit.daily(units(backlog.accounts), PACIFIC).forTheApp().known(Known.BY_THE_APPS_OWNER);
            String videos = " https://www.googleapis.com/youtube/v3/videos?part=snippet";
            backlog.add(1, 2, 8, "GET" + videos, units.costing(1));
            backlog.add(1, 2, 8, "PUT" + videos, units.costing(50));
            backlog.add(backlog.accounts, 250, 350, "PUT" + videos, units.costing(50));
        }

        @Override
        Map<String, Integer> quotas(int accounts) {
            return Map.of("units", units(accounts));
        }

        /** The default quota, or one that Google has extended as the app grew. */
        private int units(int accounts) {
            return Math.max(10_000, 150 * accounts);
        }
    },

    /** From one address, every account creates a few records, and one in 500 imports an archive. */
    BLUESKY("Bluesky", true) {
        @Override
        SimulatedPlatform simulator(Clock clock, int accounts) {
            return new SimulatedBluesky(clock);
        }

        @Override
        void fill(Backlog backlog) {
            Draw[] create = {
                policy(3000, ofMinutes(5)).forTheApp().costing(1),
                policy(5000, ofHours(1)).costing(3),
                policy(35_000, ofDays(1)).costing(3)
            };
            String request = "POST https://bsky.social/xrpc/com.atproto.repo.createRecord";
            backlog.add(1, 2, 12, request, create);
            backlog.add(500, 2000, 3000, request, create);
        }

        private Limit policy(int points, Duration window) {
            Predicate<Response> shown = header("ratelimit-policy", points + ";w=" + window.toSeconds());
            return Limit.of(points, window).refusing(shown).reported(shown);
        }
    };

    static final ZoneId PACIFIC = ZoneId.of("America/Los_Angeles");

    final String title;

    /** Whether a reply or a calendar gives the end of every block in this workload. */
    final boolean statesTimes;

    Workload(String title, boolean statesTimes) {
        this.title = title;
        this.statesTimes = statesTimes;
    }

    abstract SimulatedPlatform simulator(Clock clock, int accounts);

    abstract void fill(Backlog backlog);

    /** The quotas that the app's owner can look up and state, by the name of their budget. */
    Map<String, Integer> quotas(int accounts) {
        return Map.of();
    }

    static Predicate<Response> header(String name, String value) {
        return reply -> reply.header(name).filter(value::equals).isPresent();
    }
}
