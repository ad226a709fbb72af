package dev.respite.examples.docs;

import dev.respite.testkit.SettableClock;
import dev.respite.testkit.SimulatedTelegram;
import dev.respite.testkit.SimulatedX;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;

/** The snippets of docs/testkit.md. */
final class TestkitPage {
    private TestkitPage() {}

    static void meetALimit() {
        SettableClock clock = SettableClock.at(Instant.parse("2026-03-10T15:00:00Z"));
        SimulatedX x = new SimulatedX(clock).limit(1, Duration.ofMinutes(15));
        URI tweets = URI.create("https://api.x.com/2/tweets");

        x.send("POST", tweets, "alice", "first"); // 201
        x.send("POST", tweets, "alice", "second"); // 429, with x-rate-limit-reset
        clock.advance(Duration.ofMinutes(15));
        x.send("POST", tweets, "alice", "second"); // 201
    }

    static void floodOneGroup(SettableClock clock) {
        SimulatedTelegram telegram = new SimulatedTelegram(clock).groupLimit(1, Duration.ofMinutes(1));
        URI sendMessage = URI.create("https://api.telegram.org/bot1:token/sendMessage");

        telegram.send("POST", sendMessage, "", "chat_id=-100&text=first"); // 200
        telegram.send("POST", sendMessage, "", "chat_id=-100&text=second"); // 429
        telegram.send("POST", sendMessage, "", "chat_id=-200&text=second"); // 200: another group
    }
}
