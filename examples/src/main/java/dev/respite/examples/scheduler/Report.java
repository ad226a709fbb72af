package dev.respite.examples.scheduler;

import static java.time.temporal.ChronoUnit.SECONDS;

import dev.respite.limit.Block;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/** What became of each network's posts. Published, refused, lost and duplicated are the simulators' own counts. */
final class Report {
    private static final String ROW = "%-9s  %5s  %9s  %8s  %7s  %-20s  %s%n";

    private static final class Tally {
        final Set<Post> deferred = new HashSet<>();
        final Set<String> rules = new TreeSet<>();
        int planned;
        Instant lastPublished = Instant.EPOCH;
    }

    private final Clock clock;
    private final List<Post> posts = new ArrayList<>();
    private final Map<Network, Tally> tallies = new LinkedHashMap<>();

    Report(Clock clock) {
        this.clock = clock;
    }

    void planned(Post post) {
        posts.add(post);
        tally(post).planned++;
    }

    void sent(Post post) {
        tally(post).lastPublished = clock.instant();
    }

    void deferred(Post post, Block block) {
        tally(post).deferred.add(post);
        tally(post).rules.add(block.rule());
    }

    boolean isEachPublishedOnce() {
        return published(times -> times == 1) == posts.size();
    }

    void print(PrintStream out, Instant start) {
        long accounts = posts.stream().map(Post::account).distinct().count();
        out.printf("%s accounts schedule %s posts for the simulated day from %s.%n%n", accounts, posts.size(), start);
        out.printf(ROW, "Platform", "Posts", "Published", "Deferred", "Refused", "Last published", "Limits met");
        tallies.forEach((network, tally) -> out.printf(
                ROW,
                network.guard().name(),
                tally.planned,
                network.api().accepted(),
                tally.deferred.size(),
                network.api().refused(),
                tally.lastPublished.truncatedTo(SECONDS),
                String.join(", ", tally.rules)));
        out.printf("%nDeferred: posts that went back in the queue. Refused: calls that the platform turned away.%n");
        out.printf(
                "Counted at the simulators: %s published once, %s lost, %s duplicated.%n",
                published(times -> times == 1), published(times -> times == 0), published(times -> times > 1));
    }

    private long published(IntPredicate times) {
        return posts.stream()
                .filter(post -> times.test(post.network().api().timesAccepted(post.text())))
                .count();
    }

    private Tally tally(Post post) {
        return tallies.computeIfAbsent(post.network(), network -> new Tally());
    }
}
