package dev.respite.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.limit.Store;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A service with a guard for each customer's app. */
@ParameterizedClass
@EnumSource(Backend.class)
class ManyGuardsTest extends OnStore {
    private Guard guard(Store store, int app) {
        return instance(Platforms.X, store).name("app" + app).build();
    }

    /** As the collector recorded it. Free memory falls by a whole buffer when any thread allocates afterwards. */
    private static long heapInUse() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    @Test
    void closedGuardsLeaveNothingBehind() {
        Store store = store();
        IntStream.range(0, 100).forEach(app -> guard(store, app).close());
        long before = heapInUse();

        IntStream.range(0, 5_000).forEach(app -> guard(store, app).close());

        eventually(() -> assertThat(heapInUse() - before).as("bytes kept").isLessThan(1_000_000));
    }

    @Test
    void anIdleGuardCostsUnderTenKilobytesAndNoTraffic() {
        Wire wire = wire(PATIENT);
        guard(wire.store, -1).close();
        long before = heapInUse();

        List<Guard> guards = IntStream.range(0, 1_000)
                .mapToObj(app -> guard(wire.store, app))
                .toList();

        eventually(() -> assertThat((heapInUse() - before) / guards.size()).isLessThan(10_000));
        long began = System.nanoTime();
        wire.requests.set(0);
        pause(1_200);
        assertThat(wire.requests.get() * 1e9 / (System.nanoTime() - began))
                .as("requests a second of %d guards", guards.size())
                .isLessThan(20);
    }

    @Test
    void twoThousandAppsShareAgainAfterAboutOneRequestEach() {
        Wire wire = wire(PATIENT);
        List<Guard> guards = IntStream.range(0, 2_000)
                .mapToObj(app -> guard(wire.store, app))
                .toList();
        Guard elsewhere = guard(store(), 1_999);
        wire.cut();
        await(() -> backend == Backend.MEMORY || !wire.store.isAvailable());
        elsewhere.hold(Scope.app(), START.plus(HOUR));
        wire.requests.set(0);

        wire.mend();

        await(() -> wire.store.isAvailable() && !guards.get(1_999).blocks().isEmpty());
        assertThat(wire.requests).hasValueLessThan(2L * guards.size());
    }
}
