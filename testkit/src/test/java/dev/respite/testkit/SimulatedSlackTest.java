package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatedSlackTest extends Scenario {
    private final SimulatedSlack slack = new SimulatedSlack(clock);

    private static String message(Object channel) {
        return "POST /api/chat.postMessage {\"channel\":\"C" + channel + "\"}";
    }

    @Test
    void aChannelTakesABurstAndThenOneMessageASecond() {
        assertThat(drain(slack, "a", message(1))).isEqualTo(3);
        Response refusal = send(slack, "a", "GET /api/chat.postMessage?channel=C1");
        assertThat(refusal.status()).isEqualTo(429);
        assertThat(refusal.header("Retry-After")).hasValue("1");
        assertThat(refusal.body()).isEqualTo("{\"ok\":false,\"error\":\"ratelimited\"}");
        assertThat(drain(slack, "a", message(2))).isEqualTo(3);
        assertThat(drain(slack, "b", message(1))).isEqualTo(3);
        assertBlockedUntil(slack, "a", message(1), START.plusSeconds(1));
    }

    @Test
    void aWorkspaceHasACeilingOverAllChannels() {
        IntStream.range(0, 400).forEach(channel -> send(slack, "a", message(channel)));
        assertThat(slack.accepted()).isEqualTo(300);
        assertBlockedUntil(slack, "a", message(400), START.plusMillis(200));
    }

    @ParameterizedTest
    @CsvSource({"rtm.connect, 1", "conversations.list, 20", "chat.update, 50", "users.info, 100", "auth.test, 600"})
    void eachMethodHasItsTierWithGetOrPost(String method, int calls) {
        drain(slack, "a", "GET /api/users.list");
        assertThat(drain(slack, "a", "GET /api/" + method)).isEqualTo(calls);
        assertThat(drain(slack, "", "POST /api/" + method + " token=a")).isZero();
        assertBlockedUntil(slack, "a", "POST /api/" + method, START.plusMillis(60_000 / calls));
    }

    @Test
    void eachWebhookCountsAloneAndAnswersInPlainText() {
        assertThat(drain(slack, "", "POST /services/T1/B1/x")).isEqualTo(3);
        assertThat(send(slack, "", "POST /services/T1/B1/x").body()).isEqualTo("rate_limited");
        assertThat(send(slack, "", "POST /services/T1/B2/y").body()).isEqualTo("ok");
    }

    @Test
    void aMessageWithNoChannelIsAnErrorInsideA200() {
        Response reply = send(slack, "a", "POST /api/chat.postMessage");
        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.body()).contains("\"ok\":false");
    }

    @Test
    void limitsCanBeChanged() {
        slack.methodLimit("chat.postMessage", 30).channelLimit(1, Duration.ofSeconds(1), 25);
        assertThat(drain(slack, "a", message(1))).isEqualTo(25);
        assertThat(drain(slack, "a", message(2))).isEqualTo(5);
    }
}
