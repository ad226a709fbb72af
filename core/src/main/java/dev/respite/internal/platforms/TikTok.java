package dev.respite.internal.platforms;

import static dev.respite.internal.rules.BucketSpec.ROUTE;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.ZoneOffset.UTC;

import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.CommonRules;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.EndTime;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.RuleSpec.Trait;
import dev.respite.internal.rules.TableBuilder;

/**
 * TikTok, whose refusals can arrive inside a 200. Sources: developers.tiktok.com/doc/tiktok-api-v2-rate-limit and
 * business-api.tiktok.com/portal/docs?id=1740029171730433.
 */
public final class TikTok {
    private static final String VIDEO_INIT = "/v2/post/publish/video/init";
    private static final String INBOX_INIT = "/v2/post/publish/inbox/video/init";
    private static final String CONTENT_INIT = "/v2/post/publish/content/init";
    private static final String CREATOR_INFO = "/v2/post/publish/creator_info/query";
    private static final String STATUS = "/v2/post/publish/status/fetch";
    private static final String[] READS = {"/v2/user/info", "/v2/video/query", "/v2/video/list"};
    private static final String[] ACCOUNTS_API = {
        "/open_api/*/business/get",
        "/open_api/*/business/video/**",
        "/open_api/*/business/photo/**",
        "/open_api/*/business/comment/**"
    };

    private static final ReplyField CODE = json("error.code");
    private static final ReplyField FAIL_REASON = json("data.fail_reason");
    private static final ReplyField BUSINESS_CODE = json("code");
    private static final ReplyField BUSINESS_MESSAGE = json("message");

    /** These two succeed, and report a cap on publishing. */
    private static final Condition REPORTS_CAP =
            Condition.route(CREATOR_INFO, STATUS).or(CODE.is("ok"));

    private static final BucketSpec BUSINESS =
            BucketSpec.group("business", "/open_api/**").appWide();
    private static final BucketSpec RESEARCH = BucketSpec.of(
            (address, route) -> {
                if (!address.segment(1).equals("research")) {
                    return null;
                }
                return address.lastSegment().startsWith("follow") ? "research-follows" : "research";
            },
            "research",
            "research-follows");

    public static final PlatformSpec TABLE = new TableBuilder("tiktok")
            .hosts("open.tiktokapis.com", "business-api.tiktok.com", "sandbox-ads.tiktok.com")
            .rules(
                    minute("reads-minute").when(Condition.route(READS)).ownerUnclear(),
                    minute("research-minute")
                            .when(Condition.route("/v2/research/**"))
                            .blocks(ROUTE.appWide()),
                    minute("minute"),
                    // Only time frees this one, whereas a creator can finish a draft.
                    publishingCap("post-cap", "spam_risk_too_many_posts", "posts", VIDEO_INIT)
                            .guessing(ofHours(4), ofHours(12)),
                    publishingCap("pending-drafts", "spam_risk_too_many_pending_share", "drafts", INBOX_INIT),
                    // A cap of the app, but creators who are already counted probably still pass.
                    publishingCap("active-users", "reached_active_user_cap", "posts", VIDEO_INIT),
                    RuleSpec.cap("tiktok.research-day")
                            .alsoInSuccess()
                            .when(CODE.is("daily_quota_limit_exceeded"))
                            .blocks(RESEARCH.appWide())
                            .until(EndTime.midnight(UTC)),
                    RuleSpec.cap("tiktok.business-day")
                            .alsoInSuccess()
                            .when(BUSINESS_CODE.is(40100).and(BUSINESS_MESSAGE.contains("QPD")))
                            .blocks(BUSINESS)
                            .until(EndTime.midnight(UTC)),
                    business("minute", 40100)
                            .when(BUSINESS_MESSAGE.contains("QPM"))
                            .blocks(BUSINESS)
                            .until(EndTime.after(ofMinutes(5))),
                    business("app", 40100).blocks(BUSINESS),
                    business("endpoint", 40016).blocks(ROUTE.appWide()),
                    business("advertiser", 40133).blocks(ROUTE.byTarget("advertiser_id")),
                    business("field-value", 40132).with(Trait.BLOCKS_NOTHING),
                    CommonRules.unexplained("tiktok").guessing(ofMinutes(1)))
            .budgets(
                    perMinute("publish-init", 6, VIDEO_INIT, INBOX_INIT, CONTENT_INIT),
                    perMinute("creator-info", 20, CREATOR_INFO),
                    perMinute("status", 30, STATUS),
                    perMinute("reads", 600, READS),
                    // The Basic level, on which every app starts. Each level's limits for a minute and a day are this
                    // rate kept up.
                    BudgetSpec.sliding("business", 10, ofSeconds(1)).per(BUSINESS),
                    perMinute("business-account", 40, ACCOUNTS_API))
            .build();

    private TikTok() {}

    private static RuleSpec minute(String id) {
        return RuleSpec.of("tiktok." + id, WAIT)
                .alsoInSuccess()
                .when(CODE.is("rate_limit_exceeded"))
                .guessing(ofMinutes(1));
    }

    /** The content endpoint serves both posts and drafts, so it is blocked only by a refusal of its own. */
    private static RuleSpec publishingCap(String id, String code, String group, String route) {
        Condition inGroup = REPORTS_CAP.or(Condition.route(route));
        return RuleSpec.cap("tiktok." + id)
                // These caps roll over 24 hours, so a probe after one hour is nearly always wasted.
                .guessing(ofHours(2))
                .alsoInSuccess()
                .when(CODE.is(code).or(FAIL_REASON.is(code)))
                .blocks(BucketSpec.group(group, route).namedBy(x -> inGroup.holds(x) ? group : null))
                .refusedIf(REPORTS_CAP.negate());
    }

    private static RuleSpec business(String id, long code) {
        return RuleSpec.of("tiktok.business-" + id, WAIT).alsoInSuccess().when(BUSINESS_CODE.is(code));
    }

    private static BudgetSpec perMinute(String name, int limit, String... routes) {
        return BudgetSpec.sliding(name, limit, ofMinutes(1)).per(BucketSpec.eachOf(routes));
    }
}
