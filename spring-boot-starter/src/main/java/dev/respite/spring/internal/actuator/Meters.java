package dev.respite.spring.internal.actuator;

import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.GuardListener;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Budget;
import dev.respite.platform.Scope;
import dev.respite.spring.GuardCustomizer;
import dev.respite.spring.internal.Guards;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Publishes what the guards do. The tags are an app, a rule, a budget or a class, and so never grow with the traffic. */
final class Meters implements GuardCustomizer, SmartInitializingSingleton {
    private static final String REFUSED = "respite.calls.refused";

    private final ObjectProvider<MeterRegistry> registries;
    private final ObjectProvider<Store> stores;
    private final Guards guards;
    private final Set<String> counted = ConcurrentHashMap.newKeySet();

    Meters(ObjectProvider<MeterRegistry> registries, ObjectProvider<Store> stores, Guards guards) {
        this.stores = stores;
        this.registries = registries;
        this.guards = guards;
    }

    @Override
    public void customize(String app, GuardBuilder builder) {
        registries.ifUnique(registry -> builder.listener(new Listener(registry, app)));
        counted.add(app);
    }

    @Override
    public void afterSingletonsInstantiated() {
        registries.ifUnique(registry -> {
            guards.all().forEach(guard -> bind(guard, registry));
            stores.ifUnique(store -> Gauge.builder("respite.store.available", () -> store.isAvailable() ? 1 : 0)
                    .description("1 while the store is in use, 0 while calls go on from local state")
                    .register(registry));
        });
    }

    private void bind(Guard guard, MeterRegistry registry) {
        // A counter that starts at zero lets an alert see the first refusal as an increase, if anything feeds it.
        if (counted.contains(guard.name())) {
            guard.platform().rules().forEach(rule -> registry.counter(REFUSED, "app", guard.name(), "rule", rule.id()));
        }
        for (Owner owner : Owner.values()) {
            Gauge.builder("respite.blocks.live", () -> guard.countBlocks(owner::owns))
                    .description("Blocks that hold calls back now")
                    .tags("app", guard.name(), "scope", owner.label())
                    .register(registry);
        }
        guard.platform().budgets().stream()
                .filter(Budget::isAppWide)
                .forEach(budget -> Gauge.builder("respite.budget.left", () -> left(guard, budget))
                        .description("What is left of a budget that the whole app shares")
                        .tags("app", guard.name(), "budget", budget.name())
                        .register(registry));
    }

    /** The least that any bucket has left, or NaN while the limit is unknown. */
    private static double left(Guard guard, Budget budget) {
        double unused = budget.limit() > 0 ? (double) budget.limit() : Double.NaN;
        return guard.budgets(Scope::isAppWide).stream()
                .filter(allowance -> allowance.budget().equals(budget.name()))
                .flatMapToLong(allowance -> allowance.left().stream())
                .asDoubleStream()
                .min()
                .orElse(unused);
    }

    private static final class Listener implements GuardListener {
        private final MeterRegistry registry;
        private final String app;
        private final Counter sent;
        private final Timer waited;

        Listener(MeterRegistry registry, String app) {
            this.registry = registry;
            this.app = app;
            this.sent = registry.counter("respite.calls.sent", "app", app);
            this.waited = registry.timer("respite.calls.waited", "app", app);
        }

        @Override
        public void onSent() {
            sent.increment();
        }

        @Override
        public void onRefused(Block block) {
            count(REFUSED, block);
        }

        @Override
        public void onHeldBack(Block block) {
            count("respite.calls.held", block);
        }

        @Override
        public void onBlockStarted(Block block) {
            count("respite.blocks.started", block);
        }

        @Override
        public void onUnread(Class<?> type) {
            registry.counter("respite.replies.unread", "app", app, "type", type.getName())
                    .increment();
        }

        @Override
        public void onWaited(Duration time) {
            waited.record(time);
        }

        private void count(String name, Block block) {
            registry.counter(name, "app", app, "rule", block.rule()).increment();
        }
    }
}
