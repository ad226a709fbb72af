package dev.respite;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.limit.Store;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetaPacingTest extends Scenario {
    private static final Call ADS =
            Call.of("GET", "https://graph.facebook.com/v21.0/act_7/ads").account("a");
    private static final Call INSIGHTS =
            Call.of("GET", "https://graph.facebook.com/v21.0/act_7/insights").account("a");

    private static final Call SEARCH =
            Call.of("GET", "https://graph.facebook.com/v21.0/search").account("a");

    private final Guard guard = guard(Platforms.META).maxWait(Duration.ZERO).build();

    private void read(Call call, String header) {
        assertThat(guard.attempt(call, () -> reply(200, "{}", header.replace('\'', '"')))
                        .isRight())
                .isTrue();
    }

    private void appUsage(int percent) {
        read(FEED, "X-App-Usage: {'call_count':3,'total_time':" + percent + "}");
    }

    private Duration gap(Call call) {
        return guard.check(call).map(this::waitOf).orElse(Duration.ZERO);
    }

    @Test
    void aNearlyFullQuotaThatOthersHaveSpentIsReadAgainEveryFiveMinutes() {
        List<Long> gaps = new ArrayList<>();
        for (int percent : new int[] {89, 94, 95, 99, 60}) {
            appUsage(percent);
            gaps.add(gap(FEED.account("b")).toSeconds());
            assertThat(guard.budgets(FEED)).extracting(Allowance::used).containsExactly((long) percent);
            clock.advance(gap(FEED));
        }

        assertThat(gaps).containsExactly(0L, 0L, 300L, 300L, 0L);
    }

    @Test
    void aHeaderThatLagsDoesNotRenewTheBlockOfAQuotaThatHasComeBack() {
        List<Instant> counted = new ArrayList<>();
        JobQueue queue = new JobQueue(guard, clock, call -> {
            Instant then = clock.instant().minusSeconds(30);
            long shown = counted.stream()
                    .filter(at -> !at.isAfter(then) && at.plusSeconds(3_600).isAfter(then))
                    .count();
            String header = "X-App-Usage: {\"call_count\":" + shown / 2 + "}";
            if (counted.stream()
                            .filter(at -> at.plusSeconds(3_600).isAfter(clock.instant()))
                            .count()
                    >= 200) {
                return metaError(4, header);
            }
            counted.add(clock.instant());
            return reply(200, "{}", header);
        });

        queue.add(SEARCH, "job", 300).runAll();

        assertThat(clock.instant()).isBefore(START.plusSeconds(3_600 + 120));
    }

    @Test
    void afterARestartNoJobIsParkedBeyondTheNextReading() {
        appUsage(96);

        for (int i = 0; i < 500; i++) {
            assertThat(refuse(guard, FEED.job("job " + i), OK).retryAt())
                    .isBetween(START.plusSeconds(300), START.plusSeconds(301));
        }
    }

    @Test
    void theUsersCapTakesThePlaceOf100() {
        Guard capped = guard(Platforms.META).budget("app-usage", 50).build();
        SimulatedMeta meta = new SimulatedMeta(clock).appLimit(1000, ofHours(1));

        while (capped.attempt(SEARCH, () -> send(meta, SEARCH)).isRight()) {
            clock.advance(ofMillis(50));
        }

        assertThat(meta.accepted()).isBetween(450L, 500L);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8})
    void aBacklogGetsTurnsThatHoldOnAnyNumberOfInstances(int instances) {
        Store store = Store.inMemory();
        List<Guard> guards = Stream.generate(
                        () -> guard(Platforms.META).store(store).build())
                .limit(instances)
                .toList();
        SimulatedMeta meta = new SimulatedMeta(clock).appLimit(300, ofHours(1));

        JobQueue queue = JobQueue.drain(guards, clock, List.of(SEARCH), 3150, call -> send(meta, call));

        assertThat(queue.refused()).isZero();
        assertThat(queue.deferralsAJob()).isLessThan(3);
        assertThat(clock.instant()).isBefore(START.plus(ofMinutes(11 * 60 + 30)));
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 60})
    void aHeaderThatLagsMisleadsOnlyInTheFirstWindow(int seconds) {
        SimulatedMeta meta = new SimulatedMeta(clock).appLimit(1000, ofHours(1));
        List<Instant> calls = new ArrayList<>();

        JobQueue queue = drain(SEARCH, 4500, call -> {
            calls.add(clock.instant());
            Instant then = clock.instant().minusSeconds(seconds);
            Instant from = then.minus(ofHours(1));
            long shown = calls.stream()
                    .filter(at -> at.isAfter(from) && !at.isAfter(then))
                    .count();
            String usage = "X-App-Usage: {\"call_count\":" + shown / 10 + "}";
            return send(meta, call).status() == 200 ? reply(200, "{}", usage) : metaError(4, usage);
        });

        assertThat(queue.refused()).isBetween(1, 2);
        assertThat(queue.deferralsAJob()).isLessThan(3);
        assertThat(clock.instant()).isBefore(START.plus(ofMinutes(4 * 60 + 30)));
    }

    @Test
    void aQuotaThatGrowsIsFoundAgain() {
        AtomicInteger quota = new AtomicInteger(300);
        List<Instant> calls = new ArrayList<>();

        drain(SEARCH, 280, call -> counted(calls, quota.get()));
        quota.set(3000);
        advance(600);
        drain(SEARCH, 2000, call -> counted(calls, quota.get()));

        assertThat(clock.instant()).isBefore(START.plus(ofMinutes(20)));
    }

    private Reply counted(List<Instant> calls, int quota) {
        calls.add(clock.instant());
        return reply(200, "{}", "X-App-Usage: {\"call_count\":" + 100 * calls.size() / quota + "}");
    }

    @Test
    void afterOneReplyNoMoreFlyThanTheSmallestQuotaTakes() {
        read(SEARCH, "X-App-Usage: {'call_count':0}");

        long sent = IntStream.range(0, 3000)
                .filter(i -> !guard.executeAsync(SEARCH, CompletableFuture<Reply>::new)
                        .isDone())
                .count();

        assertThat(sent).isBetween(32L, 199L);
    }

    @Test
    void backgroundCallsPauseAt75AndStillGetAFreshReading() {
        appUsage(74);
        assertThat(gap(FEED.background())).isZero();

        appUsage(75);
        assertThat(gap(FEED)).isZero();
        assertThat(gap(FEED.background())).hasMinutes(5);

        advance(300);
        read(FEED.background(), "X-App-Usage: {'call_count':40}");
        assertThat(gap(FEED.background())).isZero();
    }

    @Test
    void aReadingThatRepliesNoLongerCarryAgesOut() {
        appUsage(99);
        advance(300);

        assertThat(countAdmitted(guard, FEED, 5)).isEqualTo(5);
    }

    @Test
    void aLateReplyWithALowerReadingChangesNothing() {
        var late = inFlight(guard, FEED);
        advance(1);
        appUsage(95);

        late.complete(reply(200, "{}", "X-App-Usage: {\"call_count\":10}"));

        assertThat(gap(FEED)).hasMinutes(5);
    }

    @Test
    void eachHeaderSlowsOnlyWhatItMeasures() {
        Call otherAds =
                Call.of("GET", "https://graph.facebook.com/v21.0/act_8/ads").account("a");
        Call otherInsights = Call.of("GET", "https://graph.facebook.com/v21.0/act_8/insights")
                .account("b");

        appUsage(99);
        assertThat(gap(ADS)).isZero();

        read(
                INSIGHTS,
                "X-Business-Use-Case-Usage: {'7':[{'type':'ads_management','call_count':1},{'type':'ads_insights','total_time':97}]}");
        assertThat(gap(INSIGHTS)).isPositive();
        assertThat(List.of(gap(ADS), gap(otherInsights))).containsOnly(Duration.ZERO);

        read(ADS, "X-Ad-Account-Usage: {'acc_id_util_pct':96.5,'reset_time_duration':200}");
        assertThat(gap(ADS)).hasSeconds(25);
        assertThat(gap(otherAds)).isZero();

        read(otherInsights, "X-FB-Ads-Insights-Throttle: {'app_id_util_pct':98,'acc_id_util_pct':1}");
        assertThat(gap(otherInsights.account("c"))).isPositive();
        assertThat(gap(otherAds)).isZero();
    }

    @Test
    void aPagesQuotaIsMadeToLastItsDay() {
        SimulatedMeta meta =
                new SimulatedMeta(clock).appLimit(1_000_000, ofHours(1)).pageLimit(4800, ofHours(24));

        while (clock.instant().isBefore(START.plus(ofDays(3)))) {
            guard.attempt(FEED, () -> send(meta, FEED)).peekLeft(block -> clock.set(block.until()));
            clock.advance(ofMillis(50));
        }

        assertThat(meta.refused()).isZero();
        assertThat(meta.accepted()).isGreaterThan(3L * 4800 * 85 / 100);
    }

    @Test
    void aWaitForTheOneObjectInTheHeaderAlsoHoldsMe() {
        Call me = Call.of("GET", "https://graph.facebook.com/v21.0/me/feed").account("a");

        read(me, "X-Business-Use-Case-Usage: {'1001':[{'type':'pages','estimated_time_to_regain_access':47}]}");

        assertThat(List.of(gap(me), gap(FEED))).containsOnly(ofMinutes(47));
    }

    @Test
    void aHealthyPageLeavesNothingBehind() {
        read(FEED, "X-Business-Use-Case-Usage: {'1001':[{'type':'pages','call_count':20}]}");
        advance(30);

        assertThat(guard.budgets()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 1_000, 20_000})
    void aCallerWhoNeverLetsUpIsNeverBlockedAndGetsMostOfTheQuota(int limit) {
        SimulatedMeta meta = new SimulatedMeta(clock).appLimit(limit, ofHours(1));
        Call me = Call.of("GET", "https://graph.facebook.com/v21.0/me").account("a");

        while (clock.instant().isBefore(START.plus(ofHours(6)))) {
            guard.attempt(me, () -> send(meta, me)).peekLeft(block -> clock.set(block.until()));
            clock.advance(ofMillis(50));
        }

        assertThat(meta.refused()).isZero();
        assertThat(meta.accepted()).isGreaterThan(6L * limit * 85 / 100);
    }

    private JobQueue drain(Call call, int jobs, Function<Call, Reply> platform) {
        return JobQueue.drain(List.of(guard), clock, List.of(call), jobs, platform);
    }
}
