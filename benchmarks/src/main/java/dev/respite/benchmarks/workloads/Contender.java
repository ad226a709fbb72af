package dev.respite.benchmarks.workloads;

import java.time.Clock;
import java.util.Map;
import java.util.Random;

/** The ways to meet a limit that are compared. */
enum Contender {
    BACKOFF("Backoff"),
    BY_HAND("By hand"),
    GUARD("Guard"),
    GUARD_WITH_QUOTA("Guard, quota stated");

    final String title;

    Contender(String title) {
        this.title = title;
    }

    boolean isBaseline() {
        return this == BACKOFF || this == BY_HAND;
    }

    boolean enters(Workload workload, int accounts) {
        return this != GUARD_WITH_QUOTA || !workload.quotas(accounts).isEmpty();
    }

    Client client(Workload workload, int accounts, Clock clock, Random random) {
        return switch (this) {
            case BACKOFF -> new BackoffClient(clock);
            case BY_HAND -> new HandWrittenClient(workload, clock, random);
            case GUARD -> new GuardClient(workload, clock, Map.of());
            case GUARD_WITH_QUOTA -> new GuardClient(workload, clock, workload.quotas(accounts));
        };
    }
}
