package dev.respite.benchmarks.workloads;

import java.net.URI;
import java.util.List;

/** One request that must be accepted exactly once. */
record Job(int id, String method, URI uri, String account, List<Limit.Draw> draws) {

    /** Unique, so that the simulator can count how often it accepted this job. */
    String body() {
        return Integer.toString(id);
    }
}
