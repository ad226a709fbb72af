package dev.respite;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest extends Scenario {
    private static final String CANARY = "canary-token";

    @ParameterizedTest
    @CsvSource({
        "meta, https://user:canary-token@graph.facebook.com/v21.0/me?access_token=canary-token",
        "telegram, https://api.telegram.org/botcanary-token/sendMessage",
        "telegram, https://api.telegram.org/file/botcanary-token/photos/a.jpg",
        "discord, https://discord.com/api/webhooks/1/canary-token/messages/2",
        "discord, https://discord.com/api/v10/interactions/1/canary-token/callback",
        "slack, https://hooks.slack.com/services/T1/B1/canary-token",
        "http, https://hooks.example.com/api/webhooks/1/canary-token",
        "http, https://api.telegram.org/bot1:canary-token/sendMessage"
    })
    void aTokenAppearsInNothingThatWeEmit(String platform, String url) {
        Heard heard = new Heard();
        RetryRegistry retries = RetryRegistry.ofDefaults();
        CircuitBreakerRegistry breakers = CircuitBreakerRegistry.ofDefaults();
        Reply refusal = reply(429, "{'message':'" + CANARY + "'}", "X-Echo: " + CANARY);
        Guard guard = guard(Platforms.named(platform))
                .retryRegistry(retries)
                .circuitBreakerRegistry(breakers)
                .listener(heard)
                .budget(Budget.sliding("own", 50, ofHours(1)))
                .reader(outcome -> outcome instanceof IOException ? refusal : null)
                .reader(outcome -> {
                    throw new IllegalStateException(url);
                })
                .build();
        List<Object> emitted = new ArrayList<>();
        retries.retry(platform)
                .getEventPublisher()
                .onEvent(event -> emitted.add(event + " " + event.getLastThrowable()));
        Call call = Call.of("POST", url).accountFromToken("Bearer " + CANARY);

        try (Log log = new Log()) {
            assertThatThrownBy(() -> guard.execute(call, new Script(new IllegalStateException(url))))
                    .hasMessage(url);
            BlockedException blocked = catchThrowableOfType(
                    BlockedException.class, () -> guard.execute(call, new Script(new IOException(url))));
            assertThat(blocked).hasNoCause();
            emitted.addAll(List.of(
                    blocked,
                    call,
                    refusal,
                    guard,
                    guard.blocks(),
                    guard.budgets(),
                    heard.blocks,
                    log.lines(),
                    breakers.getAllCircuitBreakers()));
        }

        assertThat(emitted.toString()).contains("token:", "Ignored a fault").doesNotContain(CANARY);
    }

    @Test
    void anAccountCannotForgeALogLine() {
        try (Log log = new Log()) {
            refuse(guard(Platforms.HTTP).build(), ITEMS.account("a\"\r\nERROR {} $1"), retryAfter(5));

            assertThat(log.lines())
                    .singleElement()
                    .asString()
                    .contains("account \"a\\u0022\\u000d\\u000aERROR {} $1\"")
                    .hasLineCount(1);
        }
    }

    @Test
    void aBadUriIsNotRepeated() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Call.of("GET", "https://x .com/a?token=" + CANARY))
                .withMessage("Not a URI: Illegal character in authority at index 9")
                .withNoCause();
    }
}
