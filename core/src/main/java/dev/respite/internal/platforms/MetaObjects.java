package dev.respite.internal.platforms;

import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.Exchange;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Meta counts by the Page or ad account that a path starts with, since one agency's token serves many of them. */
final class MetaObjects {
    static final BucketSpec OBJECT =
            BucketSpec.of((address, route) -> bucket(id(address), ""), "<number>", "@<username>", "me");
    static final BucketSpec AD_ACCOUNT =
            BucketSpec.of((address, route) -> isAds(address) ? bucket(id(address), "") : null, "<number>");
    static final BucketSpec USE_CASE = BucketSpec.of(
            (address, route) -> bucket(id(address), useCase(address)),
            "<object> ads_insights",
            "<object> custom_audience",
            "<object> ads_management",
            "<object> messenger",
            "<object> leadgen");
    static final BucketSpec OBJECT_WRITES = BucketSpec.of(
            (address, route) -> address.isRead() || id(address) == null ? null : id(address) + " writes",
            "<object> writes");
    static final BucketSpec INSIGHTS = BucketSpec.group(
            "insights", address -> isAds(address) && address.segment(1).equals("insights"));

    /** A cap on these must not hold the object's other edits, such as the one that pauses its spending. */
    static final BucketSpec BUDGET_EDITS =
            BucketSpec.of((address, route) -> editsBudget(address) ? route + " budget" : null, "<route> budget");

    /** The id that the path starts with, even where that is known to be counted as part of an ad account. */
    static final BucketSpec NAMED_OBJECT = BucketSpec.of((address, route) -> named(address));

    private static final List<String> BUDGET_FIELDS = List.of("daily_budget", "lifetime_budget", "spend_cap");
    private static final String AD_PREFIX = "act_";
    private static final String AD_ACCOUNT_OF = "ad account of ";
    private static final int MAX_ID = 32;

    /** A word is taken for a Page's username only before one of a Page's edges, since {@code /oauth} is a word too. */
    private static final Pattern USERNAME = Pattern.compile("[A-Za-z0-9.]{5,50}");

    private static final Set<String> EDGES_OF_A_PAGE = Set.of(
            "feed",
            "posts",
            "published_posts",
            "scheduled_posts",
            "photos",
            "videos",
            "video_reels",
            "live_videos",
            "albums",
            "events",
            "tagged",
            "ratings",
            "picture",
            "insights",
            "messages",
            "conversations",
            "leadgen_forms");

    private static final Map<String, String> AD_EDGES =
            Map.of("insights", "ads_insights", "customaudiences", "custom_audience");
    private static final Map<String, String> PAGE_EDGES = Map.of(
            "messages", "messenger", "conversations", "messenger", "leads", "leadgen", "leadgen_forms", "leadgen");

    /** The use cases that are only a part of their object. Any other is all of it. */
    private static final List<String> PARTS =
            List.of("ads_insights", "custom_audience", "ads_management", "messenger", "leadgen");

    private MetaObjects() {}

    /** The object that Meta counts the call for: the ad account if one is known, or else what the path starts with. */
    static @Nullable String id(Address address) {
        String adAccount = adAccount(address);
        return adAccount != null ? adAccount : named(address);
    }

    /** The digits, {@code me} or {@code @username} that the path starts with. */
    static @Nullable String named(Address address) {
        String first = address.segment(0);
        String id = first.equals("me") ? first : id(first);
        boolean username = id == null
                && EDGES_OF_A_PAGE.contains(address.segment(1))
                && USERNAME.matcher(first).matches();
        return username ? '@' + first.toLowerCase(Locale.ROOT) : id;
    }

    /** The ad account that the path or the user names, or that a usage header has named for the path's object. */
    private static @Nullable String adAccount(Address address) {
        if (address.segment(0).startsWith(AD_PREFIX)) {
            return id(address.segment(0));
        }
        // A Page also has edges that count as ads. Its own stay its own, whatever was learned from those.
        if (EDGES_OF_A_PAGE.contains(address.segment(1)) && !address.segment(1).equals("insights")) {
            return null;
        }
        String target = address.target();
        return target != null
                ? id(target.toLowerCase(Locale.ROOT))
                : address.learned(AD_ACCOUNT_OF + address.segment(0));
    }

    /** Remembers that the campaign, ad or report that a call names belongs to an ad account. */
    static void learnAdAccount(Exchange x, String adAccount) {
        String first = x.address().segment(0);
        if (first.equals(id(first))) {
            x.learn(AD_ACCOUNT_OF + first, adAccount);
        }
    }

    /** The digits of {@code act_123} (an ad account), {@code 123} (any object) or {@code 123_456} (a Page's post). */
    static @Nullable String id(String text) {
        int from = text.startsWith(AD_PREFIX) ? AD_PREFIX.length() : 0;
        int post = text.indexOf('_', from);
        int to = post < 0 ? text.length() : post;
        boolean valid = to - from <= MAX_ID
                && isDigits(text, from, to)
                && (post < 0 || isDigits(text, post + 1, text.length()));
        return valid ? text.substring(from, to) : null;
    }

    private static boolean isDigits(String text, int from, int to) {
        for (int i = from; i < to; i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return from < to;
    }

    /** The {@code type} that the usage header gives this call, or empty if the path does not tell. */
    static String useCase(Address address) {
        return isAds(address)
                ? AD_EDGES.getOrDefault(address.segment(1), "ads_management")
                : PAGE_EDGES.getOrDefault(address.segment(1), "");
    }

    static @Nullable String bucket(@Nullable String id, String useCase) {
        return id == null || !PARTS.contains(useCase) ? id : id + ' ' + useCase;
    }

    /** The usual name, with the object's id put back. */
    static String route(Address address, String route) {
        String id = id(address.segment(0).replace("_:id", ""));
        if (id == null && named(address) == null) {
            return route;
        }
        String object = id == null
                ? address.segment(0).toLowerCase(Locale.ROOT)
                : address.segment(0).contains(id + '_') ? id + "_:id" : address.segment(0);
        int rest = route.indexOf('/', route.indexOf('/') + 1);
        return address.method() + " /" + object + (rest < 0 ? "" : route.substring(rest));
    }

    static boolean isAds(Address address) {
        return address.segment(0).startsWith(AD_PREFIX) || adAccount(address) != null;
    }

    private static boolean editsBudget(Address address) {
        return !address.isRead()
                && address.segments().size() == 1
                && BUDGET_FIELDS.stream().anyMatch(field -> address.field(field) != null);
    }
}
