package dev.respite.benchmarks.workloads;

import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.testkit.Response;
import java.time.Duration;
import java.time.Instant;

/** Another program that spends 30% of the same quota. No contender sees its calls. */
final class Outsider {
    private static final int PERCENT = 30;

    private Outsider() {}

    /** What is left of a limit, which is what the ideal and Bucket4j are told. */
    static int leaves(int limit) {
        return limit * (100 - PERCENT) / 100;
    }

    /** For a rolling window. It calls at an even pace, and began a window before the run. */
    static Server steady(Server server, int limit, Duration window, Instant start) {
        Duration gap = window.dividedBy(limit - leaves(limit));
        return new Server() {
            private Instant next = start.minus(window);

            @Override
            public Response answer(Request request, Instant now) {
                for (; !next.isAfter(now); next = next.plus(gap)) {
                    server.answer(request, next);
                }
                return server.answer(request, now);
            }
        };
    }

    /** For a fixed window, which a backlog would spend before a steady outsider came. It makes 3 calls in every 10. */
    static Server racing(Server server) {
        return new Server() {
            private int owed;

            @Override
            public Response answer(Request request, Instant now) {
                owed += PERCENT;
                if (owed >= 100 - PERCENT) {
                    owed -= 100 - PERCENT;
                    server.answer(request, now);
                }
                return server.answer(request, now);
            }
        };
    }
}
