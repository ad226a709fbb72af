package dev.respite.internal.streams;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Stream;

/**
 * The JDK's collections, maps and entries that hold their items themselves, so that reading them has no effect. A
 * subclass is not among them, and a wrapper such as {@code Collections.unmodifiableList} only if it is around one of them.
 */
final class PlainContainers {
    private static final Set<Class<?>> CLASSES =
            Stream.concat(named(), unnamed()).collect(toUnmodifiableSet());

    private PlainContainers() {}

    static boolean include(Object value) {
        if (Wrappers.include(value)) {
            Object inner = Wrappers.innermostOf(value);
            return inner != null && include(inner);
        }
        return CLASSES.contains(value.getClass()) || value instanceof EnumSet;
    }

    private static Stream<Class<?>> named() {
        return Stream.of(
                ArrayList.class,
                LinkedList.class,
                Vector.class,
                HashSet.class,
                LinkedHashSet.class,
                TreeSet.class,
                HashMap.class,
                LinkedHashMap.class,
                TreeMap.class,
                EnumMap.class,
                IdentityHashMap.class,
                Hashtable.class,
                Properties.class,
                ConcurrentHashMap.class,
                ConcurrentHashMap.KeySetView.class,
                ConcurrentSkipListMap.class,
                CopyOnWriteArrayList.class,
                CopyOnWriteArraySet.class,
                AbstractMap.SimpleEntry.class,
                AbstractMap.SimpleImmutableEntry.class);
    }

    /** The classes that are not public, by an example of each. */
    private static Stream<Class<?>> unnamed() {
        Stream<Object> collections = Stream.of(
                List.of(),
                List.of(1),
                List.of(1, 2).subList(0, 1),
                Set.of(),
                Set.of(1),
                Map.of(),
                Map.of(1, 1),
                Map.entry(1, 1),
                Arrays.asList(1, 2),
                new ArrayList<>(List.of(1, 2)).subList(0, 1),
                Collections.emptyList(),
                Collections.emptySet(),
                Collections.emptyMap(),
                Collections.singletonList(1),
                Collections.singleton(1),
                Collections.singletonMap(1, 1),
                Collections.nCopies(2, 1));
        Stream<Object> views = Stream.<Map<Integer, Integer>>of(
                        new HashMap<>(Map.of(1, 1)), new LinkedHashMap<>(Map.of(1, 1)))
                .flatMap(map -> Stream.<Object>of(
                        map.keySet(),
                        map.values(),
                        map.entrySet(),
                        map.entrySet().iterator().next()));
        return Stream.concat(collections, views).map(Object::getClass);
    }
}
