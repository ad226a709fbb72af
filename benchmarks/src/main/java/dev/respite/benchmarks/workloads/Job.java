package dev.respite.benchmarks.workloads;

import java.net.URI;
import java.time.Duration;
import java.util.List;

/**
 * One request that must be accepted exactly once.
 *
 * @param id its place in the queue, from 0
 * @param batch shared by the jobs whose order matters to one another
 * @param dueAfter from the start of the run
 */
record Job(int id, int batch, Duration dueAfter, Request request) {

    /**
     * What the jobs of a batch ask.
     *
     * @param tenant empty for none
     * @param cost what the caller states, where it is not 1
     */
    record Request(String method, URI uri, String account, String tenant, int cost, List<Limit.Draw> draws) {

        /** In the line, a method and a URI, {@code {id}} stands for the account. */
        static Request of(String line, int account, Limit.Draw... draws) {
            String id = Integer.toString(1_000_000 + account);
            String[] parts = line.replace("{id}", id).split(" ", 2);
            return new Request(parts[0], URI.create(parts[1]), id, "", 1, List.of(draws));
        }

        Request forTenant(String name) {
            return new Request(method, uri, account, name, cost, draws);
        }

        Request costing(int units) {
            return new Request(method, uri, account, tenant, units, draws);
        }

        List<Limit.Count> counts() {
            return draws.stream().map(draw -> draw.count(account)).toList();
        }
    }
}
