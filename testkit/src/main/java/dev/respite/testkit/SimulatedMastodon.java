package dev.respite.testkit;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One Mastodon server, called from one IP address. An account is a user with one token, and may make 300 calls in 5
 * minutes. Paging, media, deletes, posts, follows, reports, sign-ups and app registrations have limits of their own. Every
 * window starts at a multiple of its length since 1970.
 *
 * <p>A call is charged to its limits in order, up to and including the first that refuses it. {@code X-RateLimit-*} shows
 * that one, or else the one with the fewest calls left. Source: {@code rack_attack.rb}, {@code rate_limiter.rb} and
 * {@code rate_limit_headers.rb} in https://github.com/mastodon/mastodon.
 */
public final class SimulatedMastodon extends SimulatedPlatform {
    private static final Duration HALF_HOUR = Duration.ofMinutes(30);
    private static final Duration DAY = Duration.ofDays(1);
    private static final DateTimeFormatter RESET = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private static final Predicate<String> MEDIA = matching("POST /api/v\\d+/media");
    private static final Predicate<String> SIGN_UP = matching("POST /api/v1/accounts");
    private static final Predicate<String> DELETE =
            matching("DELETE /api/v1/statuses/\\d+|POST /api/v1/statuses/\\d+/unreblog");
    private static final Predicate<String> NEW_APP = matching("POST /api/v1/apps");
    private static final Predicate<String> POST =
            matching("POST /api/v1/statuses(/\\d+/reblog)?|(PUT|PATCH) /api/v1/statuses/\\d+");
    private static final Predicate<String> FOLLOW = matching("POST /api/v1/(accounts|tags)/[^/]+/follow");
    private static final Predicate<String> REPORT = matching("POST /api/v1/reports");

    private FixedWindows calls = FixedWindows.aligned(300, Duration.ofMinutes(5));
    private FixedWindows posts = FixedWindows.aligned(300, Duration.ofHours(3));
    private final FixedWindows media = FixedWindows.aligned(30, HALF_HOUR);
    private final FixedWindows signUps = FixedWindows.aligned(5, HALF_HOUR);
    private final FixedWindows pages = FixedWindows.aligned(300, Duration.ofMinutes(15));
    private final FixedWindows deletes = FixedWindows.aligned(30, HALF_HOUR);
    private final FixedWindows newApps = FixedWindows.aligned(5, Duration.ofMinutes(10));
    private final FixedWindows follows = FixedWindows.aligned(400, DAY);
    private final FixedWindows reports = FixedWindows.aligned(400, DAY);

    public SimulatedMastodon(Clock clock) {
        super(clock);
    }

    /** Replaces each account's 300 calls in 5 minutes. */
    public SimulatedMastodon limit(int calls, Duration window) {
        configure(() -> this.calls = FixedWindows.aligned(calls, window));
        return this;
    }

    /** Replaces each account's 300 posts, boosts and edits in 3 hours. */
    public SimulatedMastodon postLimit(int posts, Duration window) {
        configure(() -> this.posts = FixedWindows.aligned(posts, window));
        return this;
    }

    private static Predicate<String> matching(String call) {
        return Pattern.compile(call).asMatchPredicate();
    }

    @Override
    Ruling rule(Request request, long now) {
        String call = request.method() + " " + request.uri().getRawPath();
        List<FixedWindows.Window> throttles = throttles(request, call, now);
        Optional<FixedWindows.Window> family = family(call).map(limit -> limit.at(request.account(), now));
        List<FixedWindows.Window> all =
                Stream.concat(throttles.stream(), family.stream()).toList();
        Optional<FixedWindows.Window> full =
                all.stream().filter(window -> !window.allows(1)).findFirst();
        return new Ruling(full.isEmpty(), () -> {
            if (full.isPresent()) {
                all.subList(0, all.indexOf(full.get()) + 1).forEach(window -> window.charge(1));
                return reply(429, headers(full.get(), now), "{\"error\":\"Too many requests\"}");
            }
            all.forEach(window -> window.charge(1));
            // Of two with as many calls left, a family is shown before a throttle, and else the earlier throttle.
            FixedWindows.Window lowest = Stream.concat(family.stream(), throttles.stream())
                    .min(Comparator.comparingLong(FixedWindows.Window::remaining))
                    .orElseThrow();
            return reply(200, headers(lowest, now), request.isRead() ? "{}" : "{\"id\":\"" + newId() + "\"}");
        });
    }

    /** The limits that the server checks before it routes a call, in their order. */
    private List<FixedWindows.Window> throttles(Request request, String call, long now) {
        String account = request.account();
        List<FixedWindows.Window> windows = new ArrayList<>(List.of(calls.at(account, now)));
        if (MEDIA.test(call)) {
            windows.add(media.at(account, now));
        }
        if (SIGN_UP.test(call)) {
            windows.add(signUps.at(APP, now));
        }
        if (Stream.of("page", "min_id", "max_id", "since_id")
                .anyMatch(name -> Parameters.find(request, name).isPresent())) {
            windows.add(pages.at(account, now));
        }
        if (DELETE.test(call)) {
            windows.add(deletes.at(account, now));
        }
        if (NEW_APP.test(call)) {
            windows.add(newApps.at(APP, now));
        }
        return windows;
    }

    /** The limit on what the call creates, which the server checks last. */
    private Optional<FixedWindows> family(String call) {
        if (POST.test(call)) {
            return Optional.of(posts);
        }
        if (FOLLOW.test(call)) {
            return Optional.of(follows);
        }
        return REPORT.test(call) ? Optional.of(reports) : Optional.empty();
    }

    /** The server adds whole seconds to the present time, so the reset keeps the present's fraction of a second. */
    private static Map<String, ?> headers(FixedWindows.Window window, long now) {
        return Map.of(
                "x-ratelimit-limit", window.size(),
                "x-ratelimit-remaining", window.remaining(),
                "x-ratelimit-reset", RESET.format(Instant.ofEpochMilli(window.end() + Math.floorMod(now, 1000))));
    }
}
