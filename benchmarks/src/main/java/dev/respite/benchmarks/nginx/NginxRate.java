package dev.respite.benchmarks.nginx;

import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.platform.Kind;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Rule;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.NginxServer;
import dev.respite.testkit.Response;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Sends posts from 32 threads through an nginx that takes 20 a second with no burst. The guard is not told the rate. */
public final class NginxRate {
    private static final int THREADS = 32;
    private static final int CALLS_A_SECOND = 20;

    /** A bare 503 does not prove that a post failed, so it is a refusal only for a user who knows that it is nginx's. */
    static final Platform TOLD_OF_503 =
            Platforms.HTTP.with(Rule.of("nginx.limit-req", Kind.WAIT).status(503));

    /** What came of a run: the bodies that reached the server behind nginx, and the calls that left for it. */
    record Result(List<String> published, int sent, Duration time) {
        double refusedPercent() {
            return 100.0 * (sent - published.size()) / sent;
        }
    }

    private final AtomicInteger nextPost = new AtomicInteger();
    private final AtomicInteger sent = new AtomicInteger();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private NginxRate() {}

    /** The argument, if any, is the number of posts. */
    public static void main(String[] args) throws InterruptedException, ExecutionException {
        int posts = args.length == 0 ? 700 : Integer.parseInt(args[0]);
        System.out.println("| nginx refuses with | Posts | Calls a second | Refused |\n|---|--:|--:|--:|");
        print("429", run(Platforms.HTTP, 429, posts));
        print("503, its default, and a rule says so", run(TOLD_OF_503, 503, posts));
    }

    private static void print(String refusal, Result result) {
        int posts = result.published().size();
        double rate = posts * 1000.0 / result.time().toMillis();
        System.out.printf(Locale.ROOT, "| %s | %d | %.1f | %.1f%% |%n", refusal, posts, rate, result.refusedPercent());
    }

    static Result run(Platform platform, int refusal, int posts) throws InterruptedException, ExecutionException {
        List<String> published = new CopyOnWriteArrayList<>();
        NginxRate run = new NginxRate();
        Guard guard = Guard.builder(platform).maxWait(Duration.ofMinutes(1)).build();
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try (LoopbackServer upstream = LoopbackServer.start(request -> {
                    published.add(request.body());
                    return Response.of(201, "{}");
                });
                NginxServer nginx = NginxServer.start(upstream, CALLS_A_SECOND, refusal)) {
            Callable<Boolean> worker = () -> {
                for (int post = run.nextPost.getAndIncrement(); post < posts; post = run.nextPost.getAndIncrement()) {
                    run.publish(guard, nginx, "post " + post);
                }
                return true;
            };
            long start = System.nanoTime();
            for (Future<Boolean> ended : threads.invokeAll(Collections.nCopies(THREADS, worker))) {
                ended.get();
            }
            return new Result(published, run.sent.get(), Duration.ofNanos(System.nanoTime() - start));
        } finally {
            threads.shutdownNow();
        }
    }

    private void publish(Guard guard, NginxServer nginx, String text) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(nginx.uri("/posts"))
                .POST(BodyPublishers.ofString(text))
                .build();
        while (true) {
            try {
                guard.execute(Call.of("POST", request.uri()), () -> {
                    sent.incrementAndGet();
                    return http.send(request, BodyHandlers.ofString());
                });
                return;
            } catch (BlockedException outOfAttempts) {
                Thread.sleep(Math.max(0, outOfAttempts.block().retryAt().toEpochMilli() - System.currentTimeMillis()));
            }
        }
    }
}
