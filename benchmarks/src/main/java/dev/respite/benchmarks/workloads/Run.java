package dev.respite.benchmarks.workloads;

/**
 * What came of one contender's run through one backlog.
 *
 * @param repeated see {@link Refusals#repeated()}
 * @param inFlight see {@link Refusals#inFlight()}
 * @param foreseeable see {@link Refusals#foreseeable()}
 * @param deferrals how often a job went back into the queue, whether or not it had been sent
 * @param millis simulated time until the last reply
 * @param lost jobs that the simulator never accepted
 * @param doubled calls that the simulator accepted for a job that was already done
 */
record Run(
        long refused,
        long repeated,
        long inFlight,
        long foreseeable,
        long deferrals,
        long millis,
        long lost,
        long doubled) {}
