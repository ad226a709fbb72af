package dev.respite.examples.explain;

import static java.time.temporal.ChronoUnit.SECONDS;

import dev.respite.examples.Text;
import dev.respite.http.Reply;
import dev.respite.internal.parse.Times;
import java.time.Duration;
import java.time.Instant;

/** When a reply arrived, which is where its waits count from, and how that is known. */
record Arrival(Instant at, String source) {
    private static final long YEAR_10000 = 253_402_300_800_000L;

    /** Respite takes a {@code Date} that disagrees with the caller's clock as skew, and moves stated times by it. */
    static Arrival given(Instant at, Reply reply) {
        long skew = Times.skew(reply.headers(), at.toEpochMilli());
        if (skew == 0) {
            return new Arrival(at, "from --at");
        }
        String gap = Text.of(Duration.ofMillis(Math.abs(skew))) + (skew > 0 ? " later" : " earlier");
        return new Arrival(at, "from --at; the reply's Date is " + gap + ", which counts as clock skew");
    }

    /** A saved reply may be days old, so its own {@code Date} is a better witness than the clock. */
    static Arrival of(Reply reply, Instant now) {
        double date = Times.instant(reply.headers().getOrDefault("date", ""), now.toEpochMilli());
        if (!(date > 0 && date < YEAR_10000)) {
            return new Arrival(now.truncatedTo(SECONDS), "now, since the reply has no usable Date; --at sets it");
        }
        // All that can be left of the skew is the Age of a cached reply.
        long age = Times.skew(reply.headers(), (long) date);
        return new Arrival(
                Instant.ofEpochMilli((long) date + age), "from the reply's Date" + (age > 0 ? " and Age" : ""));
    }
}
