package dev.respite;

import static java.time.Duration.ofMinutes;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.limit.Store;
import dev.respite.spi.RowStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Rows in the heap, behind a link that a test can hold up, cut or make lose an answer. */
public final class ManualRows implements RowStore {
    private record Stored(Row row, boolean listed) {}

    private final Map<List<String>, Stored> rows;
    private final List<Change> log;
    private final AtomicInteger trips = new AtomicInteger();
    private volatile CompletableFuture<?> gate = completedFuture(true);
    private volatile boolean down;
    private volatile boolean losesAnswers;

    public ManualRows() {
        this(new HashMap<>(), new ArrayList<>());
    }

    private ManualRows(Map<List<String>, Stored> rows, List<Change> log) {
        this.rows = rows;
        this.log = log;
    }

    /** Another instance's link to the same rows. */
    public ManualRows otherLink() {
        return new ManualRows(rows, log);
    }

    /** A store that waits for this link for as long as a test may need. */
    public Store store() {
        return new Store(this, ofMinutes(1)) {};
    }

    /** Loads and swaps reach the rows only once the returned future is completed. */
    public CompletableFuture<Boolean> holdUp() {
        CompletableFuture<Boolean> open = new CompletableFuture<>();
        gate = open;
        return open;
    }

    public void setDown(boolean down) {
        this.down = down;
    }

    /** Swaps take effect, and fail all the same. */
    public void setLosesAnswers(boolean loses) {
        this.losesAnswers = loses;
    }

    /** Every row, as its app, key, version and content in Base64, apart by spaces. */
    public List<String> dump() {
        synchronized (rows) {
            return rows.entrySet().stream()
                    .map(each -> each.getKey().get(0)
                            + ' '
                            + each.getKey().get(1)
                            + ' '
                            + each.getValue().row.version()
                            + ' '
                            + Base64.getEncoder()
                                    .encodeToString(each.getValue().row.value()))
                    .sorted()
                    .toList();
        }
    }

    /** The reverse of {@link #dump}, for one line. */
    public void restore(String line) {
        String[] words = line.split(" ", -1);
        Row row =
                new Row(words[1], Long.parseLong(words[2]), Base64.getDecoder().decode(words[3]));
        synchronized (rows) {
            rows.put(List.of(words[0], words[1]), new Stored(row, true));
        }
    }

    /** How many loads and swaps have been asked for. */
    public int trips() {
        return trips.get();
    }

    private <T> CompletionStage<T> answer(CompletableFuture<?> after, Supplier<T> answer) {
        return after.thenApply(open -> {
            if (down) {
                throw new IllegalStateException("down");
            }
            synchronized (rows) {
                return answer.get();
            }
        });
    }

    private List<Row> current(String app, Stream<String> keys) {
        return keys.map(key -> rows.get(List.of(app, key)))
                .filter(Objects::nonNull)
                .map(Stored::row)
                .toList();
    }

    @Override
    public CompletionStage<List<Row>> load(String app, List<String> keys) {
        trips.incrementAndGet();
        return answer(gate, () -> current(app, keys.stream()));
    }

    @Override
    public CompletionStage<Swap> swap(String app, List<Write> writes) {
        trips.incrementAndGet();
        return answer(gate, () -> {
            for (Write write : writes) {
                Stored stored = rows.get(List.of(app, write.key()));
                if (write.expected() != (stored == null ? ABSENT : stored.row.version())) {
                    return Swap.conflict(current(app, writes.stream().map(Write::key)));
                }
            }
            writes.stream().filter(write -> write.value() != null).forEach(write -> put(app, write));
            if (losesAnswers) {
                throw new IllegalStateException("lost");
            }
            return Swap.WRITTEN;
        });
    }

    private void put(String app, Write write) {
        Row row = new Row(write.key(), write.version(), write.value());
        rows.put(List.of(app, write.key()), new Stored(row, write.listed()));
        if (write.announced()) {
            log.add(new Change(app, row));
        }
    }

    @Override
    public CompletionStage<Page> listed(String app, String cursor) {
        return answer(
                completedFuture(true),
                () -> new Page(
                        rows.entrySet().stream()
                                .filter(row -> row.getKey().get(0).equals(app) && row.getValue().listed)
                                .map(row -> row.getValue().row)
                                .toList(),
                        null));
    }

    @Override
    public CompletionStage<Changes> changes(String cursor) {
        return answer(new CompletableFuture<>().completeOnTimeout(true, 5, MILLISECONDS), () -> {
            int from = cursor == null ? log.size() : Integer.parseInt(cursor);
            return new Changes(List.copyOf(log.subList(from, log.size())), String.valueOf(log.size()), false);
        });
    }

    @Override
    public void close() {}
}
