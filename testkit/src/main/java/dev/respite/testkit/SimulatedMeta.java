package dev.respite.testkit;

import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Meta's Graph and Marketing APIs. Every window is rolling, and refused calls count, so calling on prolongs a block.
 *
 * <p>A path under {@code act_123} counts against that ad account's use case alone. Any other call counts against the
 * app, and also against Page 123 if its path starts with {@code 123} or {@code 123_456}. The defaults are the
 * documented formulas at their smallest: one user, one engaged user, no active ads, development tier.
 */
public final class SimulatedMeta extends SimulatedPlatform {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Pattern OBJECT = Pattern.compile("(?:/v[\\d.]+)?/(act_)?(\\d+)(?:_\\d+)?(?:/([^/]*).*)?");

    /** Business use cases, from https://developers.facebook.com/docs/graph-api/overview/rate-limiting/ */
    private enum UseCase {
        PAGES(80001, 4800, Duration.ofHours(24)),
        ADS_MANAGEMENT(80004, 300, HOUR),
        ADS_INSIGHTS(80000, 600, HOUR),
        CUSTOM_AUDIENCE(80003, 5000, HOUR);

        private final int code;
        private final int calls;
        private final Duration window;

        UseCase(int code, int calls, Duration window) {
            this.code = code;
            this.calls = calls;
            this.window = window;
        }
    }

    private record Business(String id, UseCase useCase, SlidingWindows.Window window) {}

    private final Map<UseCase, SlidingWindows> useCases = new EnumMap<>(UseCase.class);
    private SlidingWindows app = new SlidingWindows(200, HOUR);

    public SimulatedMeta(Clock clock) {
        super(clock);
        for (UseCase useCase : UseCase.values()) {
            useCases.put(useCase, new SlidingWindows(useCase.calls, useCase.window));
        }
    }

    /** Sets the limit behind {@code X-App-Usage} and code 4. Meta allows 200 calls an hour for each user of the app. */
    public SimulatedMeta appLimit(int calls, Duration window) {
        configure(() -> app = new SlidingWindows(calls, window));
        return this;
    }

    /** Sets each Page's limit, behind code 80001. Meta allows 4,800 calls in 24 hours for each engaged user. */
    public SimulatedMeta pageLimit(int calls, Duration window) {
        configure(() -> useCases.put(UseCase.PAGES, new SlidingWindows(calls, window)));
        return this;
    }

    /** Sets the limit of each ad account's use cases: management (80004), insights (80000) and audiences (80003). */
    public SimulatedMeta adAccountLimit(int calls, Duration window) {
        configure(() -> useCases.replaceAll(
                (useCase, old) -> useCase == UseCase.PAGES ? old : new SlidingWindows(calls, window)));
        return this;
    }

    @Override
    Ruling rule(Request request, long now) {
        Business business = business(request, now);
        boolean countsForApp = business == null || business.useCase() == UseCase.PAGES;
        SlidingWindows.Window appWindow = app.at(APP, now);
        boolean appRefuses = countsForApp && !appWindow.hasRoom(now);
        boolean businessRefuses = business != null && !business.window().hasRoom(now);
        return new Ruling(!appRefuses && !businessRefuses, () -> {
            Map<String, String> headers = new HashMap<>();
            if (countsForApp) {
                appWindow.charge(now);
                headers.put("x-app-usage", "{" + usage(appWindow, now) + "}");
            }
            if (business != null) {
                business.window().charge(now);
                headers.put("x-business-use-case-usage", usage(business, now));
            }
            if (appRefuses) {
                return reply(403, headers, error(4, "Application request limit reached", "\"is_transient\":true,"));
            }
            if (business != null && businessRefuses) {
                return reply(400, headers, error(business.useCase()));
            }
            return reply(200, headers, "{\"id\":\"" + newId() + "\"}");
        });
    }

    private @Nullable Business business(Request request, long now) {
        Matcher path = OBJECT.matcher(request.uri().getRawPath());
        if (!path.matches()) {
            return null;
        }
        UseCase useCase = path.group(1) == null
                ? UseCase.PAGES
                : switch (Objects.requireNonNullElse(path.group(3), "")) {
                    case "insights" -> UseCase.ADS_INSIGHTS;
                    case "customaudiences" -> UseCase.CUSTOM_AUDIENCE;
                    default -> UseCase.ADS_MANAGEMENT;
                };
        String id = path.group(2);
        return new Business(
                id, useCase, Objects.requireNonNull(useCases.get(useCase)).at(id, now));
    }

    /** Only calls are limited here, so the two time figures trail the count. */
    private static String usage(SlidingWindows.Window window, long now) {
        long percent = window.percentUsed(now);
        return "\"call_count\":" + percent + ",\"total_cputime\":" + percent / 10 + ",\"total_time\":" + percent / 10;
    }

    private static String usage(Business business, long now) {
        long minutes = (business.window().millisUntilRoom(now) + 59_999) / 60_000;
        return "{\"" + business.id() + "\":[{\"type\":\""
                + business.useCase().name().toLowerCase(Locale.ROOT) + "\","
                + usage(business.window(), now) + ",\"estimated_time_to_regain_access\":" + minutes
                + (business.useCase() == UseCase.PAGES ? "" : ",\"ads_api_access_tier\":\"development_access\"")
                + "}]}";
    }

    private static String error(UseCase useCase) {
        return useCase == UseCase.PAGES
                ? error(useCase.code, "There have been too many calls to this Page account.", "")
                : error(
                        useCase.code,
                        "There have been too many calls to this ad-account.",
                        "\"error_subcode\":2446079,");
    }

    private static String error(int code, String message, String moreFields) {
        return "{\"error\":{\"message\":\"(#" + code + ") " + message + "\",\"type\":\"OAuthException\",\"code\":"
                + code + "," + moreFields + "\"fbtrace_id\":\"AsimulatedTrace\"}}";
    }
}
