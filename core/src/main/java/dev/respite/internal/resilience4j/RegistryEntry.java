package dev.respite.internal.resilience4j;

import io.github.resilience4j.core.Registry;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/**
 * One guard's use of a named instance in a user's registry. An instance that a guard created leaves the registry with
 * the last guard that uses it. One that the user created stays.
 */
final class RegistryEntry<E> {
    /** How many guards use each instance that a guard created. It is static because guards share only the registry. */
    private static final Map<Object, Integer> USERS = new WeakHashMap<>();

    private final Registry<E, ?> registry;
    private final String name;
    private final E instance;
    private boolean released;

    private RegistryEntry(Registry<E, ?> registry, String name, E instance) {
        this.registry = registry;
        this.name = name;
        this.instance = instance;
    }

    /** Uses the instance of this name, after calling {@code register} if there is none. */
    static <E> RegistryEntry<E> use(Registry<E, ?> registry, String name, Supplier<E> register) {
        synchronized (USERS) {
            E instance = registry.find(name).orElse(null);
            if (instance == null) {
                instance = register.get();
                USERS.put(instance, 0);
            }
            USERS.computeIfPresent(instance, (created, users) -> users + 1);
            return new RegistryEntry<>(registry, name, instance);
        }
    }

    E instance() {
        return instance;
    }

    /** Ends this use, and says whether that took the instance out of the registry. */
    boolean release() {
        synchronized (USERS) {
            if (released) {
                return false;
            }
            released = true;
            Integer others = USERS.computeIfPresent(instance, (created, users) -> users - 1);
            if (others == null || others > 0) {
                return false;
            }
            USERS.remove(instance);
            return registry.find(name).filter(instance::equals).isPresent()
                    && registry.remove(name).isPresent();
        }
    }
}
