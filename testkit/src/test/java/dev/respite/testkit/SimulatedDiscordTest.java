package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatedDiscordTest extends Scenario {
    private final SimulatedDiscord discord = new SimulatedDiscord(clock).applicationId("99");

    private static String message(int channel) {
        return "POST /api/v10/channels/" + channel + "/messages";
    }

    @Test
    void aRouteReportsItsBucketWhichIsNamedAlikeForAllChannels() {
        Response first = send(discord, "a", message(1));
        assertThat(headers(first, "X-RateLimit-", "Limit", "Remaining", "Reset", "Reset-After", "Scope"))
                .containsExactly("5", "4", (START_SECOND + 5) + ".400", "5.000", "absent");
        assertThat(first.header("X-RateLimit-Bucket"))
                .isEqualTo(send(discord, "a", message(2)).header("X-RateLimit-Bucket"))
                .isNotEqualTo(send(discord, "a", "GET /api/v10/channels/1").header("X-RateLimit-Bucket"));
        assertThat(drain(discord, "a", message(1))).isEqualTo(4);
        clock.advance(Duration.ofMillis(1500));
        Response refusal = send(discord, "a", message(1));
        assertThat(refusal.body()).contains("\"retry_after\":3.500", "\"global\":false");
        assertThat(headers(refusal, "", "Retry-After", "X-RateLimit-Scope")).containsExactly("4", "user");
        assertBlockedUntil(discord, "a", message(1), START.plusSeconds(5));
    }

    @ParameterizedTest
    @CsvSource({
        "DELETE /api/v10/channels/1/messages/5, DELETE /api/v9/channels/1/messages/6, 0",
        "PUT /api/channels/1/messages/5/reactions/a/@me, PUT /api/channels/1/messages/6/reactions/b/@me, 0",
        "GET /api/v10/users/1, GET /api/v10/users/2, 0",
        "DELETE /api/v10/channels/1/messages/5, PATCH /api/v10/channels/1/messages/5, 5",
        "GET /api/v10/guilds/1/members, GET /api/v10/guilds/2/members, 5",
        "POST /api/v10/webhooks/99/one, POST /api/v10/webhooks/99/two, 5"
    })
    void onlyTheMethodRouteAndTopLevelResourceSplitACount(String spent, String other, int left) {
        drain(discord, "a", spent);
        assertThat(drain(discord, "a", other)).isEqualTo(left);
    }

    @Test
    void theGlobalLimitIsOneBotsAndSparesInteractions() {
        IntStream.range(0, 60).forEach(channel -> send(discord, "a", message(channel)));
        assertThat(discord.accepted()).isEqualTo(50);
        Response refusal = send(discord, "a", "POST /api/v10/webhooks/7/token");
        assertThat(refusal.body()).contains("\"retry_after\":1.000", "\"global\":true");
        assertThat(headers(refusal, "X-RateLimit-", "Global", "Scope", "Remaining"))
                .containsExactly("true", "global", "absent");
        assertThat(drain(discord, "a", "POST /api/v10/interactions/1/token/callback"))
                .isEqualTo(5);
        assertThat(drain(discord, "a", "POST /api/v10/webhooks/99/token")).isEqualTo(5);
        assertThat(drain(discord, "b", message(1))).isEqualTo(5);
        assertBlockedUntil(discord, "a", message(61), START.plusSeconds(1));
    }

    @Test
    void aBotIsKnownByItsAuthorization() {
        discord.globalLimit(1).routeLimit(9, Duration.ofSeconds(1));
        assertThat(List.of("Bot a", "Bot b", "Bot a").stream()
                        .map(bot -> new Request(
                                "GET", URI.create("/api/gateway"), "", Map.of("authorization", List.of(bot)), ""))
                        .map(request -> discord.send(request).status()))
                .containsExactly(200, 200, 429);
    }

    @Test
    void tooManyRefusalsBanEveryBotOfTheAddress() {
        discord.banAfter(3, Duration.ofMinutes(10));
        drain(discord, "a", message(1));
        drain(discord, "a", message(1));
        assertThat(drain(discord, "b", message(1))).isEqualTo(5);
        assertThat(send(discord, "c", message(2)).body()).isEqualTo("error code: 1015");
        assertBlockedUntil(discord, "c", message(2), START.plusSeconds(3600));
    }
}
