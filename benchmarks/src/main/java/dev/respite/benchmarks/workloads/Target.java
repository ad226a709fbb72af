package dev.respite.benchmarks.workloads;

/** What a guard aims for. */
enum Target {
    REPEATS("beyond the first of each block, at most a tenth of the better baseline's refusals"),
    KNOWN("no refusal by a budget once it is known"),
    IDEAL("within 5% of the ideal time, where the platform states its times"),
    BASELINE("at most 1% slower than the better baseline"),
    ONCE("no job lost or done twice");

    final String meaning;

    Target(String meaning) {
        this.meaning = meaning;
    }

    boolean isMet(Comparison results, Contender guard) {
        return switch (this) {
            case REPEATS ->
                Comparison.baselines()
                        .allMatch(baseline ->
                                10 * results.mean(guard, Run::repeated) <= results.mean(baseline, Run::repeated));
            case KNOWN -> results.mean(guard, Run::foreseeable) == 0;
            case IDEAL -> !results.workload().statesTimes || results.timeOverIdeal(guard) <= 1.05;
            case BASELINE -> results.timeOverBaseline(guard) <= 1.01;
            case ONCE -> results.mean(guard, run -> run.lost() + run.doubled()) == 0;
        };
    }
}
