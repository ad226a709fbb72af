package dev.respite.internal.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Case;
import dev.respite.Guard;
import dev.respite.Log;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import dev.respite.limit.Block;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits that no header reports, which a cold guard keeps to without being refused first. */
class DocumentedLimitsTest extends Scenario {
    @ParameterizedTest(name = "{1}: {0}")
    @CsvSource(delimiter = '|', textBlock = """
            POST discord.com/api/v10/channels/$/messages | global | 50 | 1
            POST api.telegram.org/bot1:A/sendMessage?chat_id=$ | bot | 30 | 1
            POST api.telegram.org/bot1:A/sendMessage?chat_id=7 | chat | 3 | 3
            POST slack.com/api/chat.postMessage?channel=C1 | channel | 3 | 3
            POST hooks.slack.com/services/T/B/madeUp | channel | 3 | 3
            POST graph.facebook.com/v23.0/1/media_publish | instagram-posts | 100 | 86400
            POST graph.threads.net/v1.0/1/threads_publish | threads-posts | 250 | 86400
            POST graph.threads.net/v1.0/1/threads_publish?reply_to_id=2 | threads-replies | 1000 | 86400
            POST graph.facebook.com/v23.0/1/messages?messaging_product=whatsapp | whatsapp-messages | 80 | 1
            GET business-api.tiktok.com/open_api/v1.3/campaign/get/?advertiser_id=$ | business | 10 | 1
            GET api.x.com/2/tweets/search/all | second | 1 | 1
            POST api.twitch.tv/helix/chat/shoutouts?from_broadcaster_id=1&to_broadcaster_id=$ | shoutouts | 1 | 120
            POST api.twitch.tv/helix/chat/announcements?broadcaster_id=1 | announcements | 1 | 2
            POST api.twitch.tv/helix/raids?from_broadcaster_id=1 | raids | 10 | 600
            POST api.twitch.tv/helix/channels/vips?broadcaster_id=1 | roles | 10 | 10
            POST api.twitch.tv/helix/whispers?from_user_id=1 | whispers-second | 3 | 1
            """)
    void aColdGuardKeepsToTheLimitAndOneSettingRaisesIt(String request, String budget, int limit, int seconds) {
        Platform platform = Platforms.of(call(request, 0).uri());
        Guard cold = guard(platform).build();
        Guard raised = guard(platform).budget(budget, 2L * limit).build();

        assertThat(admitted(cold, request, 3 * limit)).isEqualTo(limit);
        assertThat(admitted(raised, request, 3 * limit)).isEqualTo(2L * limit);
        Block block = cold.check(call(request, 9999)).orElseThrow();
        assertThat(block.rule()).isEqualTo("budget." + budget);
        assertThat(waitOf(block)).isBetween(Duration.ofSeconds(seconds), Duration.ofMillis(seconds * 1100L));
    }

    /** Each call has its own number in place of the dollar sign. */
    private static Call call(String request, int number) {
        return Case.call("a", request.replace(" ", " https://").replace("$", "" + (number + 1)));
    }

    private static long admitted(Guard guard, String request, int offered) {
        return IntStream.range(0, offered)
                .filter(i -> goes(guard, call(request, i)))
                .count();
    }

    @ParameterizedTest
    @CsvSource({"-100, 20", "@news, 20", "100, 25"})
    void aTelegramGroupTakes20AMinute(String chat, int expected) {
        Guard guard = guard(Platforms.TELEGRAM).build();
        int admitted = 0;

        for (int i = 0; i < 25; i++, advance(2)) {
            admitted += goes(guard, call("POST api.telegram.org/bot1:A/sendMessage?chat_id=" + chat, 0)) ? 1 : 0;
        }

        assertThat(admitted).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "POST discord.com/api/v10/interactions/$/madeUp/callback",
                "POST api.telegram.org/bot1:A/sendMessage?chat_id=$&allow_paid_broadcast=true",
                "POST api.telegram.org/bot1:A/sendChatAction?chat_id=1",
                "POST slack.com/api/chat.postMessage",
                "POST graph.facebook.com/v23.0/$/media_publish",
                "POST graph.facebook.com/v23.0/1/messages",
                "POST api.twitch.tv/helix/chat/shoutouts?from_broadcaster_id=$&to_broadcaster_id=1"
            })
    void callsOutsideALimitAreNotSlowed(String request) {
        assertThat(admitted(guard(Platforms.of(call(request, 0).uri())).build(), request, 200))
                .isEqualTo(200);
    }

    @ParameterizedTest(name = "{1} {2} {3}")
    @CsvSource(delimiter = '|', textBlock = """
            GET discord.com/api/v10/gateway | invalid-requests | 200 | A: b | 0
            GET discord.com/api/v10/gateway | invalid-requests | 404 | A: b | 0
            GET discord.com/api/v10/gateway | invalid-requests | 401 | A: b | 1
            GET discord.com/api/v10/gateway | invalid-requests | 403 | A: b | 1
            GET discord.com/api/v10/gateway | invalid-requests | 429 | X-RateLimit-Scope: user | 1
            GET discord.com/api/v10/gateway | invalid-requests | 429 | X-RateLimit-Scope: shared | 0
            POST graph.threads.net/v1.0/1/threads_publish | threads-posts | 200 | A: b | 1
            POST graph.threads.net/v1.0/1/threads_publish | threads-posts | 400 | A: b | 0
            POST graph.threads.net/v1.0/1/threads_publish | threads-posts | 500 | A: b | 1
            GET api.x.com/2/users/me | window | 200 | Age: 0 | 1
            GET api.x.com/2/users/me | window | 200 | Age: 12 | 0
            """)
    void onlyWhatThePlatformCountsIsCounted(String request, String budget, int status, String header, int counted) {
        Call call = call(request, 0);
        Rulebook rulebook = new Rulebook(Platforms.of(call.uri()));
        Verdict verdict = rulebook.read(call, reply(status, "{}", header), clock.millis());

        assertThat(rulebook.route(call).claims())
                .filteredOn(claim -> claim.budget().equals(budget))
                .map(claim -> verdict.counted(claim, 1))
                .containsExactly(counted);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/videos", "videos", "/v3/videos", "https://proxy.example/google/youtube/v3/videos"})
    void aYouTubeCallIsCountedHoweverItsUrlStarts(String url) {
        Guard guard = guard(Platforms.YOUTUBE).budget("units", 120).build();

        assertThat(countAdmitted(guard, Call.of("PUT", url), 5)).isEqualTo(2);
    }

    @Test
    void repliesFromACacheSpendNothing() {
        Guard guard = guard(Platforms.X).build();
        Reply fresh = xWindow(200, 5, 4, 900);
        assertThat(guard.attempt(TWEET, () -> fresh).isRight()).isTrue();

        assertThat(IntStream.range(0, 20))
                .allMatch(i ->
                        guard.attempt(TWEET, () -> reply(200, "{}", "Age: 12")).isRight());
        assertThat(countAdmitted(guard, TWEET, 20)).isEqualTo(4);
    }

    @Test
    void aCallThatNoStatedBudgetCanPlaceIsReportedOnce() {
        Guard guard = guard(Platforms.YOUTUBE).budget("units", 120).build();

        try (Log log = new Log()) {
            countAdmitted(guard, Call.of("PUT", "/vids?key=SECRET"), 2);
            countAdmitted(guard, Call.of("PUT", "/others"), 2);

            assertThat(log.lines())
                    .singleElement()
                    .asString()
                    .contains("'PUT /vids'")
                    .doesNotContain("SECRET");
        }
    }
}
