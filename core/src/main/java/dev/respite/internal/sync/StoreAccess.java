package dev.respite.internal.sync;

import static java.util.Objects.requireNonNull;

import dev.respite.limit.Store;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets a guard reach what stands behind a {@link Store}, without that being part of the API. */
public final class StoreAccess {
    private static volatile @Nullable Function<Store, AppStates> accessor;

    private StoreAccess() {}

    /** Called once, as the class {@link Store} is initialised. */
    public static void install(Function<Store, AppStates> function) {
        accessor = function;
    }

    public static AppStates of(Store store) {
        return requireNonNull(accessor).apply(store);
    }
}
