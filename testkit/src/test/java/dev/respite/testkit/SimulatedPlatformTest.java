package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulatedPlatformTest extends Scenario {
    private static final URI ITEMS = URI.create("/items");

    private final SimulatedHttp api = new SimulatedHttp(clock);

    @Test
    void countsLostAndDuplicatePosts() {
        api.limit(3, Duration.ofMinutes(1));
        List.of("once", "twice", "twice", "lost").forEach(post -> api.send("post", ITEMS, "a", post));
        assertThat(Stream.of("once", "twice", "lost").map(api::timesAccepted)).containsExactly(1, 2, 0);
        assertThat(List.of(api.received(), api.accepted(), api.refused(), api.duplicates()))
                .containsExactly(4L, 3L, 1L, 1L);
    }

    @Test
    void askingStartsNoWindow() {
        assertThat(api.wouldAccept("GET", ITEMS, "a")).isTrue();
        assertThat(api.received()).isZero();
        clock.advance(Duration.ofSeconds(30));
        assertThat(drain(api, "a", "GET /items")).isEqualTo(60);
        assertBlockedUntil(api, "a", "GET /items", START.plusSeconds(90));
    }

    @Test
    void threadsTogetherGetExactlyTheLimit() {
        api.limit(5000, Duration.ofMinutes(1));
        assertThat(IntStream.range(0, 20_000)
                        .parallel()
                        .filter(i -> api.send("GET", ITEMS, "a").status() == 200)
                        .count())
                .isEqualTo(5000);
        assertThat(api.refused()).isEqualTo(15_000);
    }

    @Test
    void badConfigurationNamesItsCause() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> api.limit(0, Duration.ofSeconds(1)))
                .withMessageContaining("at least 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> api.limit(1, Duration.ofMillis(1500)))
                .withMessageContaining("whole seconds");
        send(api, "a", "GET /items");
        assertThatIllegalStateException()
                .isThrownBy(() -> api.limit(1, Duration.ofSeconds(1)))
                .withMessageContaining("before its first call");
    }

    @Test
    void theExampleInTheDocsHolds() {
        SettableClock clock = SettableClock.at(Instant.parse("2026-03-10T15:00:00Z"));
        SimulatedX x = new SimulatedX(clock).limit(1, Duration.ofMinutes(15));
        URI tweets = URI.create("https://api.x.com/2/tweets");

        x.send("POST", tweets, "alice", "first"); // 201
        x.send("POST", tweets, "alice", "second"); // 429, with x-rate-limit-reset
        clock.advance(Duration.ofMinutes(15));
        x.send("POST", tweets, "alice", "second"); // 201

        assertThat(x.refused()).isEqualTo(1);
        assertThat(x.timesAccepted("second")).isEqualTo(1);
    }
}
