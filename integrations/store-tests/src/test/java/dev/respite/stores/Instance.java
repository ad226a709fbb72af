package dev.respite.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.Guard;
import dev.respite.GuardListener;
import dev.respite.http.Call;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SettableClock;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An application in a JVM of its own. It answers each line of its input with one line, and ends with its input. */
public final class Instance {
    private static final int THREADS = 3;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    private final SettableClock clock = SettableClock.at(Instant.EPOCH);
    private final AtomicLong blockedUntil = new AtomicLong();
    private final AtomicInteger posts = new AtomicInteger();
    private Store store;
    private Guard guard;
    private URI uri;
    private List<CompletableFuture<Integer>> load;
    private volatile boolean loading;

    private Instance() {}

    public static void main(String[] args) {
        try {
            Instance instance = new Instance();
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .forEach(line -> System.out.println(instance.obey(line.split(" ", -1))));
        } catch (RuntimeException e) {
            System.out.println(e);
        } finally {
            System.exit(0);
        }
    }

    private Object obey(String[] words) {
        switch (words[0]) {
            case "time" -> clock.set(Instant.parse(words[1]));
            case "open" -> open(words[1], words[2], URI.create(words[3]));
            case "close" -> store.close();
            case "available" -> {
                return store.isAvailable();
            }
            case "blocks" -> {
                return guard.blocks().size();
            }
            case "attempt" -> {
                int calls = Integer.parseInt(words[2]);
                return sum(start(calls, () -> attempt(words[1], "") ? 1 : 0));
            }
            case "load" -> {
                loading = true;
                load = start(THREADS, () -> postUntilStopped(words[1]));
            }
            case "finish" -> {
                loading = false;
                return sum(load);
            }
            default -> throw new IllegalArgumentException(words[0]);
        }
        return "ok";
    }

    /** The plain HTTP platform is the one for load: it runs in real time, with a short timeout. */
    private void open(String url, String platform, URI target) {
        boolean forLoad = platform.equals("http");
        store = Backend.connect(url, forLoad ? Duration.ofMillis(300) : Duration.ofSeconds(30));
        var builder = Guard.builder(Platforms.named(platform)).store(store).clock(forLoad ? Clock.systemUTC() : clock);
        if (forLoad) {
            // Far above the platform's limit: every call goes through the store, and some are still refused.
            builder.budget(Budget.sliding("pace", 1000, Duration.ofSeconds(1)));
        } else if (platform.equals("youtube")) {
            builder.budget("units", 10_000);
        }
        guard = builder.listener(new GuardListener() {
                    @Override
                    public void onBlockStarted(Block block) {
                        blockedUntil.accumulateAndGet(block.until().toEpochMilli(), Math::max);
                    }
                })
                .build();
        blockedUntil.set(0);
        posts.set(0);
        uri = target;
    }

    private int postUntilStopped(String name) {
        int done = 0;
        for (; loading; done++) {
            String body = name + '-' + posts.getAndIncrement();
            while (!attempt("POST", body)) {
                LockSupport.parkNanos(20_000_000);
            }
        }
        return done;
    }

    /** The request tells the server of the latest block that this instance knew before it asked the guard. */
    private boolean attempt(String method, String body) {
        HttpRequest request = HttpRequest.newBuilder(uri)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("Authorization", "Bearer alice")
                .header("Known-Block", Long.toString(blockedUntil.get()))
                .build();
        return guard.attempt(
                        Call.of(method, uri).account("alice"),
                        () -> http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                                .join())
                .isRight();
    }

    private List<CompletableFuture<Integer>> start(int times, Supplier<Integer> task) {
        return Stream.generate(() -> CompletableFuture.supplyAsync(task, pool))
                .limit(times)
                .toList();
    }

    private static int sum(List<CompletableFuture<Integer>> results) {
        return results.stream().mapToInt(CompletableFuture::join).sum();
    }
}
