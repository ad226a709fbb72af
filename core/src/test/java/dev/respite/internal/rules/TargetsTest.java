package dev.respite.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.limit.Block;
import dev.respite.platform.Bucket;
import dev.respite.platform.Kind;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Rule;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A limit on one chat, channel or login holds that one, wherever the call names it, and no other. */
class TargetsTest extends Scenario {
    private static final Call SEND = Call.of("POST", "https://api.telegram.org/bot1:A/sendMessage");
    private static final Call LOGIN = Call.of("POST", "https://a.example/login");

    private static Call json(Call call, String body) {
        return call.content("application/json", body.replace('\'', '"').getBytes(UTF_8));
    }

    private Guard blocking(Bucket bucket) {
        return guard(Platforms.HTTP.with(Rule.of("mine", Kind.WAIT).status(429).blocks(bucket)))
                .build();
    }

    @Test
    void aChatIsTheSameInTheQueryTheBodyOrByName() {
        Guard guard = guard(Platforms.TELEGRAM).build();

        Block block = refuse(guard, json(SEND, "{'chat_id':'@News'}"), retryAfter(40));

        assertThat(block.scope().isAppWide()).isFalse();
        assertThat(List.of(
                        SEND.target(" @news "),
                        SEND.content(null, "chat_id=%40NEWS".getBytes(UTF_8)),
                        Call.of("GET", "https://api.telegram.org/bot1:A/SENDPHOTO?chat_id=@news")))
                .noneMatch(call -> goes(guard, call));
        assertThat(List.of(
                        SEND,
                        json(SEND, "{'chat_id':7}"),
                        json(SEND, "{'chat_id':'@news'}").target("8"),
                        Call.of("GET", "https://api.telegram.org/bot1:A/getChat?chat_id=@news"),
                        Call.of("GET", "https://api.telegram.org/bot2:B/sendMessage?chat_id=@news")))
                .allMatch(call -> goes(guard, call));
    }

    @Test
    void fiveChatsRefusedInARowMeanTheBotButNotWithASuccessBetween() {
        Guard guard = guard(Platforms.TELEGRAM).build();

        for (int chat = 1; chat <= 8; chat++) {
            refuse(guard, SEND.target("" + chat), retryAfter(40));
            assertThat(goes(guard, SEND.target("10" + chat))).isTrue();
        }
        for (int chat = 21; chat <= 25; chat++) {
            refuse(guard, SEND.target("" + chat), retryAfter(40));
        }

        assertThat(goes(guard, SEND.target("99"))).isFalse();
        assertThat(goes(guard, Call.of("GET", "https://api.telegram.org/bot1:A/getUpdates")))
                .isTrue();
    }

    @Test
    void aChatDoesNotQueueBehindTheJobsOfAFloodedOne() {
        Guard guard = guard(Platforms.TELEGRAM).build();
        for (int job = 0; job < 20; job++) {
            goes(guard, SEND.target("1").job("flood-" + job));
        }

        for (int chat = 2; chat < 50; chat++) {
            clock.advance(Duration.ofMillis(500));
            assertThat(goes(guard, SEND.target("" + chat).job("other-" + chat))).isTrue();
        }
    }

    @Test
    void aChatsNewJobStaysBehindItsOwnOverdueOne() {
        Guard guard = guard(Platforms.TELEGRAM).build();
        Call chat = SEND.target("1");
        for (int job = 0; job < 4; job++) {
            assertThat(goes(guard, chat.job("job-" + job))).isEqualTo(job < 3);
        }
        clock.advance(Duration.ofSeconds(10));

        assertThat(goes(guard, chat.job("new"))).isFalse();
        assertThat(goes(guard, chat.job("job-3"))).isTrue();
    }

    @Test
    void oneTwitchChannelDoesNotStopAModerationBot() {
        Guard guard = guard(Platforms.TWITCH).build();
        String bans = "https://api.twitch.tv/helix/moderation/bans?moderator_id=9&broadcaster_id=";

        refuse(guard, Call.of("POST", bans + 1), reply(429, "", "Ratelimit-Remaining: 700"));

        assertThat(goes(guard, Call.of("POST", bans + 1))).isFalse();
        assertThat(goes(guard, Call.of("POST", bans + 2))).isTrue();
    }

    @Test
    void aUsersRuleFindsItsTargetInThePathOrANestedField() {
        Guard guard = blocking(Bucket.group("rooms", "/rooms/:room/**", "/send").byTarget("room", "to.room"));

        Block block = refuse(guard, Call.of("POST", "https://a.example/rooms/r%31/messages"), retryAfter(9));

        assertThat(block.scope().bucket()).isEqualTo("a.example rooms for r1");
        assertThat(goes(guard, json(Call.of("POST", "https://a.example/send"), "{'to':{'room':'r1'}}")))
                .isFalse();
        assertThat(goes(guard, Call.of("POST", "https://a.example/rooms/r2/messages")))
                .isTrue();
    }

    @Test
    void aUsersRuleFindsItsTargetByThePlatformsRoutes() {
        Guard guard = guard(Platform.builder("chat")
                        .routes("/rooms/:room/**")
                        .build()
                        .with(Rule.of("mine", Kind.WAIT).status(429).blocks(Bucket.ROUTE.byTarget("room"))))
                .build();
        Call toLobby = Call.of("POST", "https://a.example/rooms/lobby/messages");

        assertThat(refuse(guard, toLobby, retryAfter(9)).scope().bucket())
                .endsWith("POST /rooms/:room/messages for lobby");
        assertThat(goes(guard, toLobby)).isFalse();
        assertThat(goes(guard, Call.of("POST", "https://a.example/rooms/attic/messages")))
                .isTrue();
    }

    @Test
    void aTargetThatIsNoPlainIdIsKeptAsADigest() {
        Block block = refuse(blocking(Bucket.ROUTE.byTarget("to")), json(LOGIN, "{'to':'a b\\nc'}"), retryAfter(9));

        assertThat(block.scope().bucket()).matches("a.example POST /login for #[0-9a-f]{24}");
    }

    @Test
    void aLoginIsADigestAndAnUnknownOneHoldsNobody() {
        Guard guard = blocking(Bucket.ROUTE.byLogin("email"));

        assertThat(waitOf(refuse(guard, LOGIN, retryAfter(600)))).hasMinutes(10);
        assertThat(guard.blocks()).isEmpty();
        refuse(guard, json(LOGIN, "{'email':'Ann@example.com'}"), retryAfter(600));

        assertThat(guard.blocks().toString()).doesNotContainIgnoringCase("ann@");
        assertThat(goes(guard, LOGIN.target("ann@example.com"))).isFalse();
        assertThat(goes(guard, LOGIN.target("bob@example.com"))).isTrue();
        assertThat(goes(guard, LOGIN)).isTrue();
    }
}
