package dev.respite.internal.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Platforms;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DiscordBucketsTest extends Scenario {
    private final Guard guard = guard(Platforms.DISCORD).build();

    private static Call call(String method, String path) {
        return Call.of(method, "https://discord.com/api/v10" + path).account("bot");
    }

    private void answer(Call call, String hash, int remaining) {
        Reply reply = reply(
                200,
                "{}",
                "X-RateLimit-Bucket: " + hash,
                "X-RateLimit-Limit: 5",
                "X-RateLimit-Remaining: " + remaining,
                "X-RateLimit-Reset-After: 5");
        assertThat(guard.attempt(call, () -> reply).isRight()).isTrue();
    }

    @Test
    void routesWithOneHashShareACountForEachChannel() {
        answer(call("PUT", "/channels/1/pins/7"), "pins", 4);
        answer(call("DELETE", "/channels/1/pins/7"), "pins", 3);
        answer(call("POST", "/channels/1/messages"), "messages", 4);

        answer(call("DELETE", "/channels/2/pins/8"), "pins", 0);

        assertThat(guard.check(call("PUT", "/channels/2/pins/9"))).isPresent();
        assertThat(guard.check(call("PUT", "/channels/1/pins/9"))).isEmpty();
        assertThat(guard.check(call("POST", "/channels/2/messages"))).isEmpty();
    }

    @Test
    void aFollowUpIsOutsideTheGlobalLimitAndAWebhookIsNot() {
        refuse(guard, call("GET", "/gateway"), reply(429, "{'global':true,'retry_after':4.5}"));

        assertThat(goes(guard, call("POST", "/webhooks/9/aW50ZXJhY3Rpb246MadeUp")))
                .isTrue();
        assertThat(goes(guard, call("PATCH", "/webhooks/9/madeUp/messages/%40original")))
                .isTrue();
        assertThat(goes(guard, call("POST", "/webhooks/9/madeUp"))).isFalse();
    }

    @Test
    void callsStopBeforeTheBanAndOnlyInvalidOnesCountTowardsIt() {
        int sent = 0;
        for (int i = 0; i < 21_000; i++) {
            Reply reply = reply(i % 2 == 0 ? 200 : 403, "{}");
            sent += guard.attempt(call("GET", "/gateway"), () -> reply).isRight() ? 1 : 0;
            clock.advance(Duration.ofMillis(25));
        }

        assertThat(sent).isEqualTo(2 * 9_900);
        assertThat(guard.check(call("GET", "/users/@me").account("other")).map(Block::rule))
                .contains("budget.invalid-requests");
    }

    @Test
    void aSharedLimitOfOneGuildOpensNoBreaker() {
        CircuitBreakerRegistry breakers = CircuitBreakerRegistry.ofDefaults();
        Guard watched = guard(Platforms.DISCORD)
                .name("bot")
                .circuitBreakerRegistry(breakers)
                .build();

        refuse(
                watched,
                call("POST", "/guilds/3/emojis"),
                reply(429, "{'retry_after':60.5}", "X-RateLimit-Scope: shared"));

        assertThat(breakers.getAllCircuitBreakers())
                .extracting(CircuitBreaker::getState)
                .containsExactly(CircuitBreaker.State.CLOSED);
    }

    @Test
    void oneGuildsCommandCreatesDoNotHoldAnothers() {
        Call create = call("POST", "/applications/1/guilds/5/commands");

        refuse(guard, create, reply(429, "{'code':30034,'retry_after':40000.5}"));

        assertThat(goes(guard, create)).isFalse();
        assertThat(goes(guard, call("POST", "/applications/1/guilds/6/commands")))
                .isTrue();
    }
}
