package dev.respite.examples.queue;

import dev.respite.examples.Text;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What became of the posts, by what arrived at the API and what the instances said. Thread-safe. */
final class Report {
    private static final String ROW = "%-8s  %5s  %12s  %13s%n";

    private final Map<Post, Instant> due = new LinkedHashMap<>();
    private final Map<Post, Instant> published = new LinkedHashMap<>();
    private final Set<Post> unknown = new HashSet<>();
    private final Set<Post> stranded = new HashSet<>();
    private int runs;
    private int doubled;
    private int refused;

    synchronized void scheduled(Post post, Instant time) {
        due.put(post, time);
    }

    synchronized void ran() {
        runs++;
    }

    synchronized void arrived(Post post, boolean accepted) {
        if (!accepted) {
            refused++;
        } else if (published.putIfAbsent(post, Instant.now()) != null) {
            doubled++;
        }
    }

    synchronized void unknown(Post post) {
        unknown.add(post);
    }

    /** The killed instance had taken this post, so nobody can run it until the queue notices. */
    synchronized void stranded(Post post) {
        stranded.add(post);
    }

    synchronized boolean isHalfDone() {
        return published.size() >= due.size() / 2;
    }

    synchronized String progress() {
        return "%s of %s posts published, in %s runs".formatted(published.size(), due.size(), runs);
    }

    private long lost() {
        return due.keySet().stream()
                .filter(post -> !published.containsKey(post) && !unknown.contains(post))
                .count();
    }

    /** The posts that arrived after a later one of their account. */
    private List<Post> overtaken() {
        Map<String, Integer> latest = new HashMap<>();
        List<Post> overtaken = new ArrayList<>();
        for (Post post : published.keySet()) {
            if (latest.merge(post.account(), post.number(), Math::max) > post.number()) {
                overtaken.add(post);
            }
        }
        return overtaken;
    }

    synchronized boolean isSound() {
        return lost() == 0 && doubled == 0;
    }

    synchronized void print(PrintStream out) {
        out.printf("%n" + ROW, "Tenant", "Posts", "Median delay", "Longest delay");
        due.keySet().stream().map(Post::tenant).distinct().forEach(tenant -> printDelays(out, tenant));

        // One insert a post; a pick and a reschedule or delete for each run; the progress before and after each
        // request.
        double writes = due.size() + 2.0 * runs + 2.0 * (published.size() + doubled + refused);
        long late = overtaken().stream().filter(stranded::contains).count();
        out.printf("%nRequeues a post: %s%n", perPost(runs - due.size()));
        out.printf("Queue writes a post: %s%n", perPost(writes));
        out.printf("Refused by the API: %s%n", refused);
        out.printf(
                "Lost: %s%nDoubled: %s%nOut of order: %s%n",
                lost(), doubled, overtaken().size() - late);
        out.printf(
                "Taken by the killed instance: %s. Reported as unknown and not sent again: %s, of which the API had %s."
                        + " Overtaken meanwhile: %s%n",
                stranded.size(),
                unknown.size(),
                unknown.stream().filter(published::containsKey).count(),
                late);
    }

    private double perPost(double total) {
        return Math.round(100 * total / due.size()) / 100.0;
    }

    private void printDelays(PrintStream out, String tenant) {
        List<Duration> delays = new ArrayList<>();
        published.forEach((post, time) -> {
            if (post.tenant().equals(tenant)) {
                delays.add(Duration.between(due.get(post), time).truncatedTo(ChronoUnit.MILLIS));
            }
        });
        delays.sort(null);
        if (!delays.isEmpty()) {
            Duration longest = delays.getLast();
            out.printf(ROW, tenant, delays.size(), Text.of(delays.get(delays.size() / 2)), Text.of(longest));
        }
    }
}
