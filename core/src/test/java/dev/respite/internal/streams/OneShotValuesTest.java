package dev.respite.internal.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("JdkObsolete") // A LinkedList is both a list and a queue, and so among the cases.
class OneShotValuesTest {
    private final AtomicInteger calls = new AtomicInteger();
    private final Iterator<String> cursor = List.of("a", "b").iterator();

    record Post(Object ids) {}

    /** Reaches the cursor only through the outer object. */
    private final class Rows extends AbstractList<String> {
        @Override
        public String get(int index) {
            calls.incrementAndGet();
            return cursor.next();
        }

        @Override
        public int size() {
            calls.incrementAndGet();
            return 2;
        }
    }

    private final class Columns extends AbstractMap<String, String> {
        @Override
        public Set<Map.Entry<String, String>> entrySet() {
            calls.incrementAndGet();
            return Set.of(Map.entry("id", cursor.next()));
        }
    }

    /** Keeps its item in a transient field, as Guava's lists do. */
    private static final class Single extends AbstractList<Object> {
        private final transient Object item;

        Single(Object item) {
            this.item = item;
        }

        @Override
        public Object get(int index) {
            return item;
        }

        @Override
        public int size() {
            return 1;
        }
    }

    public static final class Transient {
        private final transient Iterator<String> ids = List.of("a").iterator();

        public Iterator<String> getIds() {
            return ids;
        }
    }

    public final class Inner {
        public Iterator<String> getIds() {
            return cursor;
        }
    }

    private static boolean found(Object value) {
        return OneShotValues.foundIn(new Post(value), _ -> false);
    }

    @Test
    void aCollectionOnACursorIsFoundUnreadWhateverIsAroundIt() {
        List<String> rows = new Rows();
        Map<String, String> columns = new Columns();
        Object[] values = {
            rows,
            rows.subList(0, 1),
            rows.reversed(),
            Collections.unmodifiableList(rows),
            Collections.synchronizedCollection(rows),
            Collections.checkedList(rows, String.class),
            columns,
            columns.values(),
            Collections.unmodifiableMap(columns)
        };
        calls.set(0);

        for (Object value : values) {
            assertThat(found(value)).as(value.getClass().getName()).isTrue();
        }
        assertThat(calls).hasValue(0);
    }

    @Test
    void anIteratorThatOnlyAGetterReachesIsFound() {
        assertThat(found(new Transient())).isTrue();
        assertThat(found(new Inner())).isTrue();
    }

    record Outbox(Queue<String> unsent) {}

    @Test
    void aQueueIsFoundSinceItsOwnerMayPollIt() {
        assertThat(found(new ArrayDeque<>(List.of("a")))).isTrue();
        assertThat(found(new Outbox(new LinkedList<>(List.of("a"))))).isTrue();
    }

    @Test
    void anIterableOnItsOuterObjectsCursorIsFound() {
        class Ids implements Iterable<String> {
            @Override
            public Iterator<String> iterator() {
                return cursor;
            }
        }
        assertThat(found(new Ids())).isTrue();
    }

    @Test
    void aContainerIsAsRepeatableAsItsItems() {
        List<Function<Object, Object>> containers = List.of(
                List::of,
                Set::of,
                Optional::of,
                Single::new,
                item -> Arrays.asList(item, item),
                item -> Stream.of(item).toList(),
                item -> new ArrayList<>(List.of(item)),
                item -> new LinkedHashSet<>(List.of(item)),
                item -> new LinkedList<>(List.of(item)),
                item -> Collections.unmodifiableList(new ArrayList<>(List.of(item))),
                item -> Collections.unmodifiableList(List.of(item)),
                item -> Collections.unmodifiableSet(Collections.synchronizedSet(new LinkedHashSet<>(List.of(item)))),
                item -> Collections.unmodifiableMap(new HashMap<>(Map.of("id", item))),
                item -> Collections.unmodifiableSortedMap(new TreeMap<>(Map.of("id", item))),
                item -> Map.of("id", item),
                item -> Map.entry("id", item),
                item -> new TreeMap<>(Map.of("id", item)),
                item -> new HashMap<>(Map.of("id", item)).entrySet());

        for (var container : containers) {
            assertThat(found(container.apply("a"))).isFalse();
            assertThat(found(container.apply(cursor))).isTrue();
        }
    }

    @Test
    void aValueWithTooManyPartsCountsAsOneShot() {
        assertThat(found(Stream.generate(Object::new).limit(9_000).toList())).isFalse();
        assertThat(found(Stream.generate(Object::new).limit(10_000).toList())).isTrue();
    }
}
