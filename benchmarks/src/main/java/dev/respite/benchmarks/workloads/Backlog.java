package dev.respite.benchmarks.workloads;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The jobs that are all due when a run starts. The seed decides their number, their order and the time of day. */
final class Backlog {
    private static final Instant FIRST_DAY = Instant.parse("2026-05-12T00:00:00Z");

    final int accounts;
    final Instant start;
    private final Random random;
    private final List<List<Job>> batches = new ArrayList<>();
    private int size;

    Backlog(int accounts, Random random) {
        this.accounts = accounts;
        this.random = random;
        this.start = FIRST_DAY.plusMillis(random.nextLong(Duration.ofDays(1).toMillis()));
    }

    /**
     * Gives one account in {@code oneIn}, starting with the first, from {@code least} to {@code most} jobs.
     *
     * @param request a method and a URI, in which {@code {id}} stands for the account
     */
    void add(int oneIn, int least, int most, String request, Limit.Draw... draws) {
        int space = request.indexOf(' ');
        String method = request.substring(0, space);
        List<Limit.Draw> drawn = List.of(draws);
        for (int i = 0; i < accounts; i += oneIn) {
            String account = Integer.toString(1_000_000 + i);
            URI uri = URI.create(request.substring(space + 1).replace("{id}", account));
            List<Job> batch = new ArrayList<>();
            for (int left = random.nextInt(least, most + 1); left > 0; left--) {
                batch.add(new Job(size++, method, uri, account, drawn));
            }
            batches.add(batch);
        }
    }

    /** Batches come in random order, each in one piece, so that many workers meet one account's limit at once. */
    List<Job> shuffled() {
        Collections.shuffle(batches, random);
        return batches.stream().flatMap(List::stream).toList();
    }
}
