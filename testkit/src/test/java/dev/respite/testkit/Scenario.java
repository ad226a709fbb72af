package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A clock that starts in the middle of a second, so that rounding shows, and short ways to make calls. */
abstract class Scenario {
    static final Instant START = Instant.parse("2026-03-10T15:00:00.400Z");
    static final long START_SECOND = START.getEpochSecond();

    final SettableClock clock = SettableClock.at(START);

    /** Sends "METHOD path" or "METHOD path body", and checks that {@code wouldAccept} foretold the outcome. */
    static Response send(SimulatedPlatform platform, String account, String call) {
        String[] parts = (call + " ").split(" ", 3);
        URI uri = URI.create("https://api.example.com" + parts[1]);
        long expected = platform.accepted() + (platform.wouldAccept(parts[0], uri, account, parts[2].strip()) ? 1 : 0);
        Response response = platform.send(parts[0], uri, account, parts[2].strip());
        assertThat(platform.accepted()).isEqualTo(expected);
        return response;
    }

    /** Calls until the first refusal, and says how many calls were accepted before it. */
    static int drain(SimulatedPlatform platform, String account, String call) {
        int accepted = 0;
        while (send(platform, account, call).status() < 300) {
            assertThat(++accepted).isLessThan(20_000);
        }
        return accepted;
    }

    static List<String> headers(Response response, String prefix, String... names) {
        return Stream.of(names)
                .map(name -> response.header(prefix + name).orElse("absent"))
                .toList();
    }

    /** Checks that the call is refused until exactly {@code end}, and leaves the clock there. */
    void assertBlockedUntil(SimulatedPlatform platform, String account, String call, Instant end) {
        String[] parts = (call + " ").split(" ", 3);
        clock.set(end.minusMillis(1));
        assertThat(platform.wouldAccept(parts[0], URI.create(parts[1]), account, parts[2].strip()))
                .isFalse();
        clock.set(end);
        assertThat(send(platform, account, call).status()).isLessThan(300);
    }
}
