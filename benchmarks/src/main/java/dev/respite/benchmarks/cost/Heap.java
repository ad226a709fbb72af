package dev.respite.benchmarks.cost;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SettableClock;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.Reference;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The heap that each account takes, its id included, as the growth of the used heap after a full collection. */
public final class Heap {
    private static final Duration TIMER_TICK = Duration.ofMillis(1_200);
    private static final int NOISE_BYTES = 50_000;

    private Heap() {}

    public static void main(String[] arguments) {
        System.out.println("| Kept for each account | Bytes, of 100,000 | Bytes, of 1,000,000 |\n|---|--:|--:|");
        row("Resilience4j: the leanest breaker and a limiter, in registries", () -> {
            CircuitBreakerRegistry breakers = CircuitBreakerRegistry.of(Fixtures.LEAN);
            RateLimiterRegistry limiters = RateLimiterRegistry.of(Fixtures.AMPLE);
            return number -> {
                String id = Fixtures.account(number);
                breakers.circuitBreaker(id);
                limiters.rateLimiter(id);
            };
        });
        row("Respite: a healthy account", () -> calls(Platforms.X, Fixtures.TWEETS, Fixtures.reply(200, "{}")));
        row(
                "Respite: a live block",
                () -> calls(Platforms.X, Fixtures.TWEETS, Fixtures.reply(429, "", "retry-after", "900")));
        row("Respite: a reported window", () -> calls(Platforms.X, Fixtures.TWEETS, Fixtures.xWindow(200, "{}", 899)));
        row(
                "Respite: a spent window and its block",
                () -> calls(Platforms.X, Fixtures.TWEETS, Fixtures.xWindow(429, "", 0)));
        URI init = URI.create("https://open.tiktokapis.com/v2/post/publish/video/init/");
        row("Respite: a sliding window with one call", () -> calls(Platforms.TIKTOK, init, Fixtures.reply(200, "{}")));
    }

    private static IntConsumer calls(Platform platform, URI uri, Reply reply) {
        Guard guard =
                Guard.builder(platform).clock(SettableClock.at(Instant.now())).build();
        return number -> guard.attempt(Call.of("POST", uri).account(Fixtures.account(number)), () -> reply);
    }

    private static void row(String what, Supplier<IntConsumer> subject) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %,d | %,d |%n",
                what,
                bytesEach(subject.get(), 100_000),
                bytesEach(subject.get(), 1_000_000));
    }

    private static long bytesEach(IntConsumer add, int accounts) {
        add.accept(-1);
        long before = used();
        try {
            IntStream.range(0, accounts).forEach(add);
            return Math.round((double) (used() - before) / accounts);
        } finally {
            Reference.reachabilityFence(add);
        }
    }

    /** Collects until nothing more goes. What the row before has dropped may take a timer's tick, or a second pass. */
    private static long used() {
        long before;
        long used = Long.MAX_VALUE;
        do {
            before = used;
            LockSupport.parkNanos(TIMER_TICK.toNanos());
            System.gc();
            used = ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getType() == MemoryType.HEAP)
                    .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                    .sum();
        } while (before - used > NOISE_BYTES);
        return used;
    }
}
