package dev.respite.internal.platforms;

import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.BucketSpec;
import java.util.Locale;
import java.util.Set;

/** Where X's {@code x-rate-limit-*} window is not one for each route. Source: docs.x.com/x-ads-api/fundamentals/rate-limiting. */
final class XBuckets {
    static final BucketSpec WINDOW = BucketSpec.of(
            XBuckets::window,
            "ads-writes",
            "ads-analytics",
            "ads-targeting",
            "ads-insights",
            "ads-keywords",
            "<route> INIT",
            "<route> APPEND",
            "<route> FINALIZE",
            "<route> STATUS");

    /** Ads ids are in base 36, and may have no digit to give them away. */
    static final String[] ROUTES = {
        "/2/users/by/username/:username/**",
        "/*/accounts/{account}/cards/all",
        "/*/accounts/{account}/cards/poll",
        "/*/accounts/{account}/cards/image_conversation",
        "/*/accounts/{account}/cards/video_conversation",
        "/*/accounts/{account}/cards/*/:id",
        "/*/accounts/{account}/draft_tweets/preview/:id",
        "/*/accounts/{account}/*/:id/permissions/:id",
        "/*/accounts/{account}/*/:id/**",
        "/*/accounts/{account}/**",
        "/*/stats/accounts/{account}/**",
        "/*/stats/jobs/accounts/{account}/**",
        "/*/batch/accounts/{account}/*/:id/**",
        "/*/batch/accounts/{account}/**",
        "/*/product_catalogs/:id/*/:id",
        "/*/product_catalogs/:id/**"
    };

    private static final Set<String> UPLOAD_STEPS = Set.of("INIT", "APPEND", "FINALIZE", "STATUS");

    private XBuckets() {}

    private static String window(Address address, String route) {
        // The Ads API is at version 12, and the others at 1.1 and 2.
        if (Times.number(address.segment(0)) > 2) {
            return adsCategory(address, route);
        }
        // Each step of a chunked upload has a window of its own, of another size, on the one route.
        boolean upload =
                address.segment(1).equals("media") && address.lastSegment().startsWith("upload");
        String step = upload ? String.valueOf(address.field("command")).toUpperCase(Locale.ROOT) : "";
        return UPLOAD_STEPS.contains(step) ? route + ' ' + step : route;
    }

    private static String adsCategory(Address address, String route) {
        if (!address.isRead()) {
            // Audience members and conversions are counted by endpoint.
            return address.lastSegment().equals("users") || address.segment(1).equals("measurement")
                    ? route
                    : "ads-writes";
        }
        return switch (address.segment(1)) {
            case "stats" -> address.segment(2).equals("accounts") ? "ads-analytics" : route;
            case "targeting_criteria" -> address.segment(2).startsWith("tv_") ? route : "ads-targeting";
            case "insights" -> address.segment(2).equals("keywords") ? "ads-keywords" : "ads-insights";
            default -> route;
        };
    }
}
