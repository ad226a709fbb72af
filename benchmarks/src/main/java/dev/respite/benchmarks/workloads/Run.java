package dev.respite.benchmarks.workloads;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * What came of one contender's run through one scene.
 *
 * @param done the jobs that the server accepted, in the order in which those calls left
 * @param deferrals how often a job went back into the queue, whether or not it had been sent
 * @param wakeUps the most that one job's waiting worker was woken
 * @param doubled calls that the server accepted for a job that was already done
 * @param time until the last reply
 */
record Run(
        List<Job> jobs,
        List<Done> done,
        long refused,
        long deferrals,
        long wakeUps,
        long doubled,
        Duration time,
        Duration ideal) {

    /** An accepted call: the run's how-manieth to leave, and how long after the start. */
    record Done(Job job, long departure, Duration leftAfter) {
        Duration delay() {
            return leftAfter.minus(job.dueAfter());
        }
    }

    /**
     * The fewest jobs that would have to move for each batch to have left in order: all but its longest rising
     * subsequence. The network shuffles calls that fly together for every contender, so their departure is what counts.
     */
    long outOfOrder() {
        Map<Integer, NavigableSet<Integer>> lowestEnds = new HashMap<>();
        long moved = 0;
        for (Done each : done) {
            NavigableSet<Integer> ends = lowestEnds.computeIfAbsent(each.job.batch(), batch -> new TreeSet<>());
            Integer overtaker = ends.higher(each.job.id());
            if (overtaker != null) {
                ends.remove(overtaker);
                moved++;
            }
            ends.add(each.job.id());
        }
        return moved;
    }
}
