package dev.respite.benchmarks.workloads;

import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.testkit.Response;
import dev.respite.testkit.SettableClock;
import dev.respite.testkit.SimulatedPlatform;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Function;

/** What the calls reach. It carried a call out if the status is below 400. */
interface Server {

    Response answer(Request request, Instant now);

    /** One of the testkit's platforms, on a clock of its own. */
    static Server of(Function<Clock, SimulatedPlatform> simulator) {
        SettableClock clock = SettableClock.at(Instant.EPOCH);
        SimulatedPlatform platform = simulator.apply(clock);
        return (request, now) -> {
            clock.set(now);
            return platform.send(request.method(), request.uri(), request.account());
        };
    }
}
