package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatedTelegramTest extends Scenario {
    private final SimulatedTelegram telegram = new SimulatedTelegram(clock);

    private static String message(Object chat) {
        return "POST /bot1:a/sendMessage chat_id=" + chat;
    }

    @Test
    void aChatTakesABurstAndThenOneMessageASecond() {
        assertThat(drain(telegram, "", message(7))).isEqualTo(3);
        Response refusal = send(telegram, "", message(7));
        assertThat(refusal.status()).isEqualTo(429);
        assertThat(refusal.header("Retry-After")).hasValue("1");
        assertThat(refusal.body()).contains("Too Many Requests: retry after 1\"", "\"parameters\":{\"retry_after\":1}");
        assertThat(drain(telegram, "", message(8))).isEqualTo(3);
        assertThat(drain(telegram, "", "POST /bot2:b/sendMessage chat_id=7")).isEqualTo(3);
        assertBlockedUntil(telegram, "", message(7), START.plusSeconds(1));
        assertThat(drain(telegram, "", message(7))).isZero();
    }

    @ParameterizedTest
    @CsvSource({"-100, 20", "@news, 20", "7, 60"})
    void onlyGroupsAndChannelsStopAtTwentyAMinute(String chat, int messages) {
        for (int second = 0; second < 60; second++) {
            send(telegram, "", message(chat));
            clock.advance(Duration.ofSeconds(1));
        }
        assertThat(telegram.accepted()).isEqualTo(messages);
        assertThat(send(telegram, "", message(chat)).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "POST /bot1:a/sendPhoto chat_id=@news, 429",
        "GET /bot1:a/SENDMESSAGE?chat_id=@News, 429",
        "POST /bot1%3Aa/copyMessage chat_id=@news, 429",
        "POST /bot1:a/forwardMessage from_chat_id=@news&chat_id=7, 200",
        "POST /bot1:a/sendChatAction chat_id=@news, 200",
        "GET /bot1:a/getChat?chat_id=@news, 200",
        "POST /bot1:a/sendMessage, 400",
        "POST /sendMessage, 404"
    })
    void aFullChatRefusesWhateverSendsItAMessage(String call, int status) {
        drain(telegram, "", message("@news"));
        assertThat(send(telegram, "", call).status()).isEqualTo(status);
    }

    @Test
    void aBotSendsThirtyASecondOverAllChats() {
        IntStream.rangeClosed(1, 40).forEach(chat -> send(telegram, "", message(chat)));
        assertThat(telegram.accepted()).isEqualTo(30);
        assertBlockedUntil(telegram, "", message(41), START.plusMillis(34));
    }

    @Test
    void limitsCanBeChanged() {
        telegram.botLimit(1000).chatLimit(1, Duration.ofSeconds(1), 2000).groupLimit(50, Duration.ofMinutes(2));
        assertThat(drain(telegram, "", message(-1))).isEqualTo(50);
        assertThat(send(telegram, "", message(-1)).header("Retry-After")).hasValue("120");
        assertThat(drain(telegram, "", message(1))).isEqualTo(950);
    }

    @Test
    void aBurstOfNothingIsAnError() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> telegram.chatLimit(1, Duration.ofSeconds(1), 0))
                .withMessageContaining("burst");
    }
}
