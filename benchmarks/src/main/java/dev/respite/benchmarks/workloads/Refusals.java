package dev.respite.benchmarks.workloads;

import dev.respite.benchmarks.workloads.Limit.Count;
import dev.respite.benchmarks.workloads.Limit.Draw;
import dev.respite.benchmarks.workloads.Limit.Known;
import dev.respite.testkit.Response;
import java.util.HashMap;
import java.util.Map;

/**
 * Sorts a run's refusals from the server's side, in one way for every contender. A block begins when a limit refuses a
 * call of one account, or of the app, and ends when that limit next lets one through.
 */
final class Refusals {
    private final boolean quotaStated;

    /** When the first refusal of each block came back. */
    private final Map<Count, Long> blocked = new HashMap<>();

    private final Map<Count, Long> reportedAt = new HashMap<>();
    private long repeated;
    private long inFlight;
    private long foreseeable;

    Refusals(boolean quotaStated) {
        this.quotaStated = quotaStated;
    }

    /** The server has answered a call that left at {@code sentAt}; the reply will arrive at {@code returnsAt}. */
    void record(Job job, Response reply, long sentAt, long returnsAt) {
        if (reply.status() >= 400) {
            refused(job, reply, sentAt, returnsAt);
        }
        for (Draw draw : job.draws()) {
            Count count = draw.count(job.account());
            if (reply.status() < 400) {
                blocked.remove(count);
            }
            if (draw.limit().reportedIn().test(reply)) {
                reportedAt.merge(count, returnsAt, Math::min);
            }
        }
    }

    private void refused(Job job, Response refusal, long sentAt, long returnsAt) {
        for (Draw draw : job.draws()) {
            if (draw.limit().refusedIn().test(refusal)) {
                Count count = draw.count(job.account());
                Long heardAt = blocked.get(count);
                repeated += heardAt == null ? 0 : 1;
                inFlight += heardAt != null && sentAt <= heardAt ? 1 : 0;
                blocked.merge(count, returnsAt, Math::min);
                foreseeable += wasKnown(count, sentAt) ? 1 : 0;
                return;
            }
        }
        throw new IllegalStateException("No limit of the workload explains " + refusal);
    }

    private boolean wasKnown(Count count, long sentAt) {
        Known known = count.limit().known();
        return known == Known.BY_EVERYBODY
                || (known == Known.BY_THE_APPS_OWNER && quotaStated)
                || reportedAt.getOrDefault(count, Long.MAX_VALUE) < sentAt;
    }

    /** Refusals beyond the first of each block. */
    long repeated() {
        return repeated;
    }

    /** The repeated refusals of calls that had left before any refusal of their block came back. */
    long inFlight() {
        return inFlight;
    }

    /** Refusals by a budget that was documented, stated or reported before the call left. */
    long foreseeable() {
        return foreseeable;
    }
}
