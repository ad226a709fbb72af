package dev.respite.internal.platforms;

import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.RoutePattern;
import java.util.List;
import java.util.function.Predicate;

/** The {@code x-ratelimit-category} of each operation in version 5.23 of github.com/pinterest/api-description. */
final class PinterestCategories {
    static final BucketSpec CATEGORY = BucketSpec.of(
            (address, route) -> category(address),
            "org_read",
            "org_write",
            "org_analytics",
            "ads_read",
            "ads_write",
            "ads_analytics",
            "ads_conversions <number>",
            "catalogs_read",
            "catalogs_write",
            "trends_read",
            "msot_write",
            "advanced_auction_read",
            "advanced_auction_write");

    private record Irregular(String category, Predicate<Address> operations) {
        Irregular(String category, String... routes) {
            this(category, RoutePattern.anyOf(routes));
        }
    }

    /** The operations whose category does not follow from their resource and method. */
    private static final List<Irregular> IRREGULAR = List.of(
            new Irregular(
                    "ads_analytics",
                    "/v5/ad_accounts/:id/reports",
                    "POST /v5/ad_accounts/:id/reports/*",
                    "POST /v5/ad_accounts/:id/mmm_reports",
                    "/v5/ad_accounts/:id/templates/:id/reports",
                    "/v5/resources/metrics_ready_state"),
            new Irregular(
                    "ads_read",
                    "/v5/ad_accounts/:id/ad_groups/audience_sizing",
                    "/v5/ad_accounts/:id/bid_floor",
                    "/v5/ad_accounts/:id/bulk/download",
                    "/v5/notifications",
                    "/v5/user_account/followers"),
            new Irregular(
                    "catalogs_read",
                    "/v5/catalogs/items",
                    "/v5/catalogs/reports",
                    "/v5/catalogs/products/get_by_product_group_filters"),
            new Irregular("advanced_auction_read", "/v5/advanced_auction/items/get"),
            new Irregular("msot_write", "/v5/ad_accounts/:id/msot/events"),
            new Irregular("org_read", "/v5/oauth/token"));

    private PinterestCategories() {}

    private static String category(Address address) {
        for (Irregular irregular : IRREGULAR) {
            if (irregular.operations.test(address)) {
                return irregular.category;
            }
        }
        String resource = address.segment(1);
        if (resource.equals("ad_accounts")
                && address.segment(3).equals("events")
                && Times.number(address.segment(2)) > 0) {
            return "ads_conversions " + address.segment(2);
        }
        String access = address.isRead() ? "read" : "write";
        String use =
                address.segments().stream().anyMatch(segment -> segment.contains("analytics")) ? "analytics" : access;
        return switch (resource) {
            case "catalogs", "advanced_auction" -> resource + '_' + access;
            case "trends" -> "trends_read";
            case "ad_accounts", "businesses", "business_access", "integrations", "resources", "terms" -> "ads_" + use;
            default -> "org_" + use;
        };
    }
}
