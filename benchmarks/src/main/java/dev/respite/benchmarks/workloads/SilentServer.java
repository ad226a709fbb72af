package dev.respite.benchmarks.workloads;

import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.testkit.Response;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Enforces each request's first limit and tells nothing of it: a refusal is a bare 429, and costs nothing. */
final class SilentServer implements Server {
    static final Response ACCEPTED = Response.of(200, "{}");
    static final Response REFUSED = Response.of(429, "");

    /** For each count, when each of its spent points comes back, soonest first. */
    private final Map<Limit.Count, Deque<Instant>> spent = new HashMap<>();

    @Override
    public Response answer(Request request, Instant now) {
        Limit.Draw draw = request.draws().get(0);
        Deque<Instant> points = spent.computeIfAbsent(draw.count(request.account()), count -> new ArrayDeque<>());
        while (!points.isEmpty() && !points.getFirst().isAfter(now)) {
            points.removeFirst();
        }
        if (points.size() + draw.points() > draw.limit().size) {
            return REFUSED;
        }
        for (int i = 0; i < draw.points(); i++) {
            points.add(comesBack(draw.limit(), points, now));
        }
        return ACCEPTED;
    }

    private static Instant comesBack(Limit limit, Deque<Instant> earlier, Instant now) {
        if (limit.shape instanceof Limit.Refilled bucket) {
            return (earlier.isEmpty() ? now : earlier.getLast()).plus(bucket.gap());
        }
        return limit.shape instanceof Limit.Sliding || earlier.isEmpty() ? now.plus(limit.window()) : earlier.getLast();
    }
}
