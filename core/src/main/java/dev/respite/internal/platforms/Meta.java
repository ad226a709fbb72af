package dev.respite.internal.platforms;

import static dev.respite.internal.platforms.MetaObjects.AD_ACCOUNT;
import static dev.respite.internal.platforms.MetaObjects.INSIGHTS;
import static dev.respite.internal.platforms.MetaObjects.OBJECT;
import static dev.respite.internal.platforms.MetaObjects.OBJECT_WRITES;
import static dev.respite.internal.platforms.MetaObjects.USE_CASE;
import static dev.respite.internal.platforms.MetaProducts.PRODUCT;
import static dev.respite.internal.rules.BucketSpec.EVERYTHING;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.STOP;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.CommonRules;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.EndTime;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.RuleSpec.Trait;
import dev.respite.internal.rules.TableBuilder;
import dev.respite.platform.Kind;
import java.time.Duration;
import java.util.stream.LongStream;

/**
 * Meta. The code and subcode decide, on any status; {@code type} and {@code is_transient} decide nothing. Calls made
 * while blocked keep counting, so throttles without a stated end are stops. Source:
 * developers.facebook.com/docs/graph-api/overview/rate-limiting.
 */
public final class Meta {
    static final ReplyField CODE = json("error.code");

    private static final ReplyField SUBCODE = json("error.error_subcode");
    private static final Condition USE_CASE_CODE =
            CODE.is(LongStream.rangeClosed(80_000, 80_014).toArray());
    private static final BucketSpec REFUSED_USE_CASE = USE_CASE.namedBy(MetaUsage::refusedBucket);
    private static final EndTime ESTIMATE = EndTime.stated(MetaUsage::refusedUntil, CODE);
    private static final EndTime SCORE_RESET = EndTime.stated(
            x -> Times.after(MetaUsage.number(x, "x-ad-account-usage", "reset_time_duration") * 1000, x.now()));

    /** A write's reply that broke off before its subcode may have been the spam verdict, whose post is live. */
    private static final Condition NO_LOST_VERDICT =
            new Condition(x -> !x.isCutShort() || x.call().isRead()).or(SUBCODE.isPresent());

    public static final PlatformSpec TABLE = new TableBuilder("meta")
            .hosts("graph.facebook.com", "graph-video.facebook.com", "rupload.facebook.com", "graph.instagram.com")
            .hosts("graph.threads.net", "graph.threads.com")
            .ignoring("v\\d+\\.\\d+")
            .renamingRoutes(MetaObjects::route)
            .buckets(MetaObjects.NAMED_OBJECT)
            .mainBucket(MetaProducts.GRAPH)
            .learning(MetaProducts::learn)
            .successOpensWith("error")
            .batching(new MetaBatch())
            .rules(
                    // Reported: the post went live in spite of this error.
                    rule("spam-verdict", STOP, 4, 2207051).notARefusal(),
                    rule("insights-load", STOP, 4, 1504022, 1504039).blocks(INSIGHTS.appWide()),
                    rule("app-limit", STOP, 4).blocks(PRODUCT.appWide()).refusedIf(NO_LOST_VERDICT),
                    cap("spend-limit-edits", 17, 1885172).blocks(MetaObjects.BUDGET_EDITS),
                    RuleSpec.of("meta.ad-account-score", STOP)
                            .anyStatus()
                            .when(signal(17, 2446079).or(signal(613, 1487742)))
                            .blocks(OBJECT)
                            .until(SCORE_RESET)
                            .mayBeWholeAccount(OBJECT),
                    rule("user-limit", STOP, 17).blocks(EVERYTHING),
                    rule("page-limit", STOP, 32).blocks(OBJECT).mayBeWholeAccount(OBJECT),
                    RuleSpec.of("meta.use-case", WAIT)
                            .anyStatus()
                            .when(USE_CASE_CODE.and(new Condition(x -> ESTIMATE.until(x) != Times.NONE)))
                            .blocks(REFUSED_USE_CASE)
                            .until(ESTIMATE)
                            .mayBeWholeAccount(OBJECT),
                    RuleSpec.of("meta.use-case-no-estimate", STOP)
                            .anyStatus()
                            .when(USE_CASE_CODE)
                            .blocks(REFUSED_USE_CASE)
                            .mayBeWholeAccount(OBJECT),
                    rule("irregular-volume", STOP, 613, 1996).blocks(EVERYTHING.appWide()),
                    rule("ad-writes-second", WAIT, 613, 5044001).blocks(OBJECT_WRITES),
                    rule("budget-edits", STOP, 613, 1487632)
                            .blocks(MetaObjects.BUDGET_EDITS)
                            .guessing(ofHours(1))
                            .with(Trait.CAP),
                    cap("ad-creation", 613, 1487225),
                    rule("object-edits", WAIT, 613, 4841018).guessing(ofSeconds(30)),
                    rule("api-limit", STOP, 613).blocks(AD_ACCOUNT).mayBeWholeAccount(OBJECT),
                    rule("application-limit", STOP, 341),
                    // Without this subcode, 368 refuses the content.
                    rule("posting-too-often", STOP, 368, 1390008).blocks(OBJECT_WRITES),
                    cap("instagram-publishing", 9, 2207042),
                    cap("instagram-containers", 9, 2207069),
                    // 30 new hashtags a week. Those already searched for still pass.
                    cap("instagram-hashtags", 18, 2207034).with(Trait.BLOCKS_NOTHING),
                    rule("whatsapp-throughput", WAIT, 130429),
                    rule("whatsapp-pair", WAIT, 131056).with(Trait.BLOCKS_NOTHING),
                    rule("whatsapp-marketing", STOP, 131049)
                            .guessing(ofHours(24))
                            .with(Trait.BLOCKS_NOTHING),
                    rule("whatsapp-quality", STOP, 131048),
                    rule("whatsapp-templates", STOP, 131064),
                    cap("whatsapp-registration", 133016),
                    RuleSpec.of("meta.use-case-header", WAIT).blocks(USE_CASE).finding(MetaUsage::spentUseCases),
                    RuleSpec.of("meta.app-usage-full", STOP)
                            .anyStatus()
                            .when(new Condition(x -> MetaUsage.largest(x, "x-app-usage") >= 100))
                            .blocks(PRODUCT.appWide())
                            .with(Trait.ONLY_RENEWS),
                    CommonRules.unexplained("meta").refusedIf(NO_LOST_VERDICT))
            .budgets(
                    largest("app-usage", "x-app-usage").per(PRODUCT.appWide()),
                    largest("page-usage", "x-page-usage").per(OBJECT),
                    BudgetSpec.usage("use-case", MetaUsage.USE_CASES, MetaUsage::useCase)
                            .per(USE_CASE),
                    percent("ad-account", "x-ad-account-usage", "acc_id_util_pct", ofMinutes(5))
                            .per(OBJECT),
                    percent("insights-app", "x-fb-ads-insights-throttle", "app_id_util_pct", ofHours(1))
                            .per(INSIGHTS.appWide()),
                    percent("insights-account", "x-fb-ads-insights-throttle", "acc_id_util_pct", ofHours(1))
                            .per(USE_CASE),
                    // Meta's guide says 100 and its reference 50. An account with the lower cap is refused with a code.
                    posts("instagram-posts", 100).per(MetaProducts.INSTAGRAM_POSTS),
                    posts("threads-posts", 250).per(MetaProducts.THREADS_POSTS),
                    posts("threads-replies", 1000).per(MetaProducts.THREADS_REPLIES),
                    BudgetSpec.sliding("whatsapp-messages", 80, ofSeconds(1))
                            .per(MetaProducts.WHATSAPP_MESSAGES)
                            .perRequest())
            .build();

    private Meta() {}

    private static RuleSpec rule(String id, Kind kind, long code, long... subcodes) {
        return RuleSpec.of("meta." + id, kind).anyStatus().when(signal(code, subcodes));
    }

    private static RuleSpec cap(String id, long code, long... subcodes) {
        return RuleSpec.cap("meta." + id).anyStatus().when(signal(code, subcodes));
    }

    private static Condition signal(long code, long... subcodes) {
        return subcodes.length == 0 ? CODE.is(code) : CODE.is(code).and(SUBCODE.is(subcodes));
    }

    private static BudgetSpec posts(String name, int limit) {
        return BudgetSpec.sliding(name, limit, ofHours(24)).perRequest().countingOnly(CommonRules.NOT_REJECTED);
    }

    /** Any of the header's numbers can trip the limit, and their names differ between hosts. */
    private static BudgetSpec largest(String name, String header) {
        return BudgetSpec.usage(name, header, x -> Reading.percent(MetaUsage.largest(x, header), ofHours(1)));
    }

    private static BudgetSpec percent(String name, String header, String field, Duration window) {
        return BudgetSpec.usage(name, header, x -> Reading.percent(MetaUsage.number(x, header, field), window));
    }
}
