package dev.respite.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.Permit;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Platform;
import dev.respite.testkit.Response;
import dev.respite.testkit.SettableClock;
import dev.respite.testkit.SimulatedPlatform;
import io.vavr.control.Either;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

/** Gives each test an empty store, and as many instances on it as it asks for. */
@Timeout(180)
abstract class OnStore {
    /** Years from the real time, which nothing may depend on. */
    static final Instant START = Instant.parse("2019-03-10T15:00:00Z");

    /** No busy machine reaches it, so that a test never falls back on local state by accident. */
    static final Duration PATIENT = Duration.ofSeconds(30);

    static final Duration MINUTE = Duration.ofMinutes(1);
    static final Duration HOUR = Duration.ofHours(1);
    static final Reply OK = Reply.of(200, Map.of(), "{}");
    static final Reply META_APP_LIMIT = Reply.of(403, Map.of(), "{\"error\":{\"code\":4}}");
    static final Call ITEMS = call("GET", "https://api.example.com/items");
    static final Call X_ME = call("GET", "https://api.x.com/2/users/me");
    static final Call META_FEED = call("GET", "https://graph.facebook.com/v21.0/me/feed");
    static final Call YOUTUBE_COMMENT = call("POST", "https://www.googleapis.com/youtube/v3/commentThreads");

    final SettableClock clock = SettableClock.at(START);
    final Log log = new Log();
    private final Store memory = Store.inMemory();
    private final List<AutoCloseable> open = new ArrayList<>();

    @Parameter
    Backend backend;

    String url;

    @BeforeEach
    void emptyStore(@TempDir Path directory) {
        url = backend.emptyStore(directory);
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : open) {
            each.close();
        }
        log.close();
    }

    /** The store as one more instance sees it. */
    Store store() {
        return backend == Backend.MEMORY ? memory : closing(Backend.connect(url, PATIENT));
    }

    /** One more instance's way to the store, once that is available. */
    Wire wire(Duration timeout) {
        Wire wire = closing(backend == Backend.MEMORY ? new Wire() : Wire.to(url, timeout));
        if (wire.store == null) {
            wire.store = memory;
        }
        await(wire.store::isAvailable);
        return wire;
    }

    <T extends AutoCloseable> T closing(T resource) {
        open.add(resource);
        return resource;
    }

    /** One more instance of the app, whose calls never wait. */
    GuardBuilder instance(Platform platform) {
        return instance(platform, store());
    }

    GuardBuilder instance(Platform platform, Store store) {
        return Guard.builder(platform).name("app").clock(clock).store(store).maxWait(Duration.ZERO);
    }

    static Call call(String method, String uri) {
        return Call.of(method, uri).account("42");
    }

    static Reply send(SimulatedPlatform platform, Call call) {
        Response response = platform.send(call.method(), call.uri(), call.account());
        return Reply.of(response.status(), response.headers(), response.body());
    }

    static Either<Block, Reply> attempt(Guard guard, Call call, SimulatedPlatform platform) {
        return guard.attempt(call, () -> send(platform, call));
    }

    /** Whether the guard lets a call go, to a platform that accepts it. */
    static boolean goes(Guard guard, Call call) {
        return guard.attempt(call, () -> OK).isRight();
    }

    /** Leave to send a call, whose reply the test gives later or never; or empty if the call is held back. */
    static Optional<Permit> permit(Guard guard, Call call) {
        try {
            return Optional.of(guard.permit(call));
        } catch (BlockedException held) {
            return Optional.empty();
        }
    }

    /** A reply of X that tells of a window. */
    static Reply window(int limit, int remaining, Instant reset) {
        return Reply.of(
                200,
                Map.of(
                        "x-rate-limit-limit", List.of("" + limit),
                        "x-rate-limit-remaining", List.of("" + remaining),
                        "x-rate-limit-reset", List.of("" + reset.getEpochSecond())),
                "{}");
    }

    /** How much of a budget the guard knows to be used, or -1 if it knows of no such budget. */
    static long used(Guard guard, Call call, String budget) {
        return guard.budgets(call).stream()
                .filter(allowance -> allowance.budget().equals(budget))
                .mapToLong(Allowance::used)
                .findFirst()
                .orElse(-1);
    }

    static <T> List<T> inParallel(int threads, IntFunction<T> task) {
        List<CompletableFuture<T>> results = IntStream.range(0, threads)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> task.apply(i), run -> new Thread(run).start()))
                .toList();
        return results.stream().map(CompletableFuture::join).toList();
    }

    static void await(BooleanSupplier condition) {
        eventually(() ->
                assertThat(condition.getAsBoolean()).as("the awaited condition").isTrue());
    }

    /** Waits for another thread or process, and fails with the last assertion's message. */
    static void eventually(Runnable assertion) {
        long deadline = System.nanoTime() + PATIENT.toNanos();
        while (true) {
            try {
                assertion.run();
                return;
            } catch (AssertionError notYet) {
                if (System.nanoTime() - deadline > 0) {
                    throw notYet;
                }
                pause(5);
            }
        }
    }

    static void pause(long millis) {
        LockSupport.parkNanos(millis * 1_000_000);
    }
}
