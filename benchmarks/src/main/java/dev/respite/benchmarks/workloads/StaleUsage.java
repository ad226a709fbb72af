package dev.respite.benchmarks.workloads;

import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.testkit.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Meta's app limit, enforced on time, with a usage header that tells the percentage of a while ago. */
final class StaleUsage implements Server {
    private final Server meta;
    private final Limit limit;
    private final Duration lag;
    private final Deque<Instant> notYetShown = new ArrayDeque<>();
    private final Deque<Instant> shown = new ArrayDeque<>();

    StaleUsage(Server meta, Limit limit, Duration lag) {
        this.meta = meta;
        this.limit = limit;
        this.lag = lag;
    }

    @Override
    public Response answer(Request request, Instant now) {
        Instant then = now.minus(lag);
        notYetShown.add(now);
        while (!notYetShown.isEmpty() && !notYetShown.getFirst().isAfter(then)) {
            shown.add(notYetShown.removeFirst());
        }
        while (!shown.isEmpty() && !shown.getFirst().plus(limit.window()).isAfter(then)) {
            shown.removeFirst();
        }
        Response reply = meta.answer(request, now);
        Map<String, List<String>> headers = new HashMap<>(reply.headers());
        long percent = 100L * shown.size() / limit.size;
        headers.put("x-app-usage", List.of("{\"call_count\":" + percent + ",\"total_cputime\":0,\"total_time\":0}"));
        return new Response(reply.status(), headers, reply.body());
    }
}
