package dev.respite.contract;

import static dev.respite.spi.RowStore.ABSENT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.spi.RowStore;
import dev.respite.spi.RowStore.Changes;
import dev.respite.spi.RowStore.Page;
import dev.respite.spi.RowStore.Row;
import dev.respite.spi.RowStore.Swap;
import dev.respite.spi.RowStore.Write;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What Respite relies on in a {@link RowStore}. Extend it in a JUnit test:
 *
 * <pre>{@code
 * class MongoRowsTest extends RowStoreContract {
 *     protected RowStore connect() {
 *         return new MongoRows(url);
 *     }
 * }
 * }</pre>
 *
 * <p>Each test uses apps of its own, so the data need not be cleared between them.
 */
@SuppressWarnings("NullAway.Init")
public abstract class RowStoreContract {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final int PATIENCE_SECONDS = 60;

    /** This test's app. */
    protected final String app = "app " + UUID.randomUUID();

    /** One process's view of the rows. */
    protected RowStore one;

    /** Another process's view of the same rows. */
    protected RowStore other;

    /** A store as one more process would open it, on the same data as the others of this test. */
    protected abstract RowStore connect();

    @BeforeEach
    protected void connectTwice() {
        one = connect();
        other = connect();
    }

    @AfterEach
    protected void closeBoth() {
        one.close();
        other.close();
    }

    @Test
    protected void aRowComesBackAsItWasWritten() {
        String everyByte = IntStream.range(0, 256).mapToObj(Character::toString).collect(joining());
        String large = everyByte.repeat(1_000);

        write(put("large", ABSENT, Long.MAX_VALUE, large), put("empty", ABSENT, 1, ""));

        assertThat(load("large", "empty", "missing"))
                .containsExactlyInAnyOrder("large " + Long.MAX_VALUE + " " + large, "empty 1 ");
        assertThat(load()).isEmpty();
    }

    @Test
    protected void namesThatDifferAtAllAreDifferentRows() {
        String printable =
                IntStream.range('!', 127).mapToObj(Character::toString).collect(joining());
        String longest = "k".repeat(RowStore.MAX_KEY_LENGTH - 1);
        List<String> keys = List.of("k", "K", "a:k", "NULL", printable, longest + "1", longest + "2");
        List<String> apps = List.of(" ", "a", "A", "a ", "á", "a:a", "{a}'\"%\\", "😀", "😁", "é".repeat(60));

        for (String name : apps) {
            Write[] writes = keys.stream().map(key -> announce(key, ABSENT, 1)).toArray(Write[]::new);
            assertThat(swap(one, app + name, writes).written()).as(name).isTrue();
        }

        for (String name : apps) {
            assertThat(await(other.load(app + name, keys))).map(Row::key).containsExactlyInAnyOrderElementsOf(keys);
            assertThat(listed(app + name)).containsExactlyInAnyOrderElementsOf(keys);
        }
    }

    @Test
    protected void oneWrongVersionStopsAllTheWritesAndReturnsEveryRow() {
        // The two versions are the same number to a double.
        long version = Long.MAX_VALUE - 1;
        write(put("a", ABSENT, 1, "old"), put("b", ABSENT, version, "old"));

        for (Write wrong : List.of(
                put("b", version - 1, 3, "new"),
                put("b", ABSENT, 3, "new"),
                Write.check("b", version - 1),
                Write.check("b", ABSENT))) {
            Swap swap = swap(other, app, put("a", 1, 2, "new"), wrong, put("c", ABSENT, 1, "new"));

            assertThat(swap.written()).isFalse();
            assertThat(text(swap.current())).containsExactlyInAnyOrder("a 1 old", "b " + version + " old");
        }
        assertThat(load("a", "b", "c")).containsExactlyInAnyOrder("a 1 old", "b " + version + " old");
    }

    @Test
    protected void aMissingRowHasNoVersion() {
        assertThat(swap(one, app, put("a", 1, 2, "new"))).isEqualTo(Swap.conflict(List.of()));
        assertThat(swap(one, app, Write.check("a", 1))).isEqualTo(Swap.conflict(List.of()));
        assertThat(load("a")).isEmpty();
    }

    @Test
    protected void aCheckWritesNothing() {
        write(put("a", ABSENT, 1, "old"));

        write(Write.check("a", 1), Write.check("b", ABSENT));
        write(Write.check("a", 1), Write.check("b", ABSENT), put("c", ABSENT, 1, "new"));

        assertThat(load("a", "b", "c")).containsExactlyInAnyOrder("a 1 old", "c 1 new");
    }

    @Test
    protected void aRowLivesAsLongAsItsLastWriteSaid() {
        write(put("shortened", ABSENT, 1, ""));
        write(
                new Write("shortened", 1, 2, new byte[0], Duration.ofMillis(50), true, false),
                new Write("lasting", ABSENT, 1, new byte[0], Duration.ofDays(36_500), true, false));

        until(() -> load("shortened").isEmpty());

        assertThat(listed(app)).containsExactly("lasting");
        assertThat(swap(one, app, put("shortened", 2, 3, ""))).isEqualTo(Swap.conflict(List.of()));
        write(put("shortened", ABSENT, 3, "again"));
        assertThat(load("shortened")).containsExactly("shortened 3 again");
    }

    @Test
    protected void theLargestSwapsAreWrittenListedAndAnnounced() {
        String cursor = await(other.changes(null)).next();
        List<String> keys = IntStream.range(0, 3 * RowStore.MAX_KEYS)
                .mapToObj(i -> "key" + i)
                .toList();

        for (int from = 0; from < keys.size(); from += RowStore.MAX_KEYS) {
            List<String> part = keys.subList(from, from + RowStore.MAX_KEYS);
            write(part.stream().map(key -> announce(key, ABSENT, 1)).toArray(Write[]::new));
            assertThat(await(other.load(app, part))).hasSameSizeAs(part);
        }

        assertThat(listed(app)).isEqualTo(Set.copyOf(keys));
        hear(cursor, keys.stream().map(key -> key + " 1 ").toList());
    }

    @Test
    protected void noSwapIsLostOrHalfMadeInARace() {
        inParallel(4, thread -> {
            RowStore store = thread % 2 == 0 ? one : other;
            long known = ABSENT;
            for (int made = 0; made < 25; ) {
                Write a = put("a", known, known + 1, "");
                Write b = put("b", known, known + 1, "");
                Swap swap = thread < 2 ? swap(store, app, a, b) : swap(store, app, b, a);
                if (swap.written()) {
                    made++;
                    known++;
                } else if (!swap.current().isEmpty()) {
                    known = swap.current().get(0).version();
                    assertThat(swap.current()).map(Row::version).containsExactly(known, known);
                }
            }
        });

        assertThat(load("a", "b")).containsExactlyInAnyOrder("a 100 ", "b 100 ");
    }

    @Test
    protected void ofTwoSwapsThatEachCheckTheOthersRowOnlyOneIsMade() {
        for (int round = 0; round < 30; round++) {
            String a = "a" + round;
            String b = "b" + round;

            var first = one.swap(app, List.of(Write.check(a, ABSENT), put(b, ABSENT, 1, "")));
            var second = other.swap(app, List.of(Write.check(b, ABSENT), put(a, ABSENT, 1, "")));

            assertThat(await(first).written()).isNotEqualTo(await(second).written());
        }
    }

    @Test
    protected void aWaitForChangesEndsWithOneOrWithNone() {
        Changes quiet = await(other.changes(await(other.changes(null)).next()));
        assertThat(quiet.gap()).isFalse();
        write(announce("a", ABSENT, 1));
        String cursor = hear(quiet.next(), List.of("a 1 "));

        write(announce("a", 1, 2));

        hear(cursor, List.of("a 2 "));
    }

    @Test
    protected void noChangeIsMissedWhileManyAppsWrite() {
        String cursor = await(other.changes(null)).next();
        List<String> all = IntStream.range(0, 200).mapToObj(i -> i + " 1 ").toList();

        inParallel(5, thread -> {
            if (thread == 4) {
                hear(cursor, all);
                return;
            }
            for (int i = thread; i < all.size(); i += 4) {
                assertThat(swap(one, app + thread, announce("" + i, ABSENT, 1)).written())
                        .isTrue();
            }
        });
    }

    /** A write that is neither listed nor announced. */
    protected static Write put(String key, long expected, long version, String value) {
        return new Write(key, expected, version, value.getBytes(ISO_8859_1), HOUR, false, false);
    }

    /** A write of no bytes that is both listed and announced. */
    protected static Write announce(String key, long expected, long version) {
        return new Write(key, expected, version, new byte[0], HOUR, true, true);
    }

    /** Swaps through {@link #one}, and expects no conflict. */
    protected void write(Write... writes) {
        assertThat(swap(one, app, writes).written()).as("written").isTrue();
    }

    protected static Swap swap(RowStore store, String app, Write... writes) {
        return await(store.swap(app, List.of(writes)));
    }

    /** Loads through {@link #other}, and gives each row as "key version value". */
    protected List<String> load(String... keys) {
        return text(await(other.load(app, List.of(keys))));
    }

    /** The keys of a whole scan through {@link #other}. */
    protected Set<String> listed(String app) {
        Set<String> keys = new HashSet<>();
        String cursor = null;
        do {
            Page page = await(other.listed(app, cursor));
            page.rows().forEach(row -> keys.add(row.key()));
            cursor = page.next();
        } while (cursor != null);
        return keys;
    }

    /** Follows the changes through {@link #other} until it has heard of the rows, and returns the cursor. */
    protected String hear(String cursor, List<String> rows) {
        Set<String> unheard = new HashSet<>(rows);
        AtomicReference<String> next = new AtomicReference<>(cursor);
        until(() -> {
            Changes changes = await(other.changes(next.get()));
            assertThat(changes.gap()).as("a gap").isFalse();
            changes.changes().stream()
                    .filter(change -> change.app().startsWith(app))
                    .forEach(change -> unheard.remove(text(change.row())));
            next.set(changes.next());
            return unheard.isEmpty();
        });
        return requireNonNull(next.get());
    }

    protected static <T> T await(CompletionStage<T> stage) {
        return stage.toCompletableFuture()
                .copy()
                .orTimeout(PATIENCE_SECONDS, SECONDS)
                .join();
    }

    /** Tries a condition until it holds, and fails after a minute. */
    protected static void until(BooleanSupplier condition) {
        long deadline = System.nanoTime() + SECONDS.toNanos(PATIENCE_SECONDS);
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
            LockSupport.parkNanos(2_000_000);
        }
    }

    private static List<String> text(List<Row> rows) {
        return rows.stream().map(RowStoreContract::text).toList();
    }

    private static String text(Row row) {
        return row.key() + " " + row.version() + " " + new String(row.value(), ISO_8859_1);
    }

    private static void inParallel(int threads, IntConsumer task) {
        await(CompletableFuture.allOf(IntStream.range(0, threads)
                .mapToObj(i -> CompletableFuture.runAsync(() -> task.accept(i), run -> new Thread(run).start()))
                .toArray(CompletableFuture<?>[]::new)));
    }
}
