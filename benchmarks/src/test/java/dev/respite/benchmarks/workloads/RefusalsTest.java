package dev.respite.benchmarks.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.testkit.Response;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RefusalsTest {
    private static final Response ACCEPTED = Response.of(200, "");
    private static final Response REFUSED = Response.of(429, "");

    private final Limit limit = Limit.of(1, Duration.ofMinutes(1)).reportedInHeader("left");
    private final Refusals refusals = new Refusals(false);

    @Test
    void aBlockLastsUntilItsOwnerGetsACallThrough() {
        refusals.record(job("alice"), REFUSED, 0, 1);
        refusals.record(job("bob"), REFUSED, 0, 1);
        refusals.record(job("bob"), ACCEPTED, 2, 3);
        refusals.record(job("bob"), REFUSED, 4, 5);
        assertThat(refusals.repeated()).isZero();

        refusals.record(job("alice"), REFUSED, 4, 5);
        assertThat(refusals.repeated()).isOne();
    }

    @Test
    void aRepeatWasInFlightIfItLeftBeforeAnyRefusalCameBack() {
        refusals.record(job("alice"), REFUSED, 0, 100);
        refusals.record(job("alice"), REFUSED, 10, 50);
        refusals.record(job("alice"), REFUSED, 51, 200);

        assertThat(refusals.repeated()).isEqualTo(2);
        assertThat(refusals.inFlight()).isOne();
    }

    @Test
    void aBudgetIsKnownOnceAReportOfItHasArrived() {
        refusals.record(job("alice"), ACCEPTED.withHeader("left", "0"), 0, 100);
        refusals.record(job("alice"), REFUSED, 99, 200);
        assertThat(refusals.foreseeable()).isZero();

        refusals.record(job("alice"), REFUSED, 101, 200);
        assertThat(refusals.foreseeable()).isOne();
    }

    private Job job(String account) {
        return new Job(0, "GET", URI.create("/"), account, List.of(limit.costing(1)));
    }
}
