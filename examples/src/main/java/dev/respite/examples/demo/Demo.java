package dev.respite.examples.demo;

import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** Runs the cross-posting job on every platform, with and without Respite, and prints what the servers saw. */
@Command(name = "demo", description = "Posts to eight simulated platforms over HTTP, with and without Respite.")
public final class Demo implements Callable<Integer> {
    private static final String ROW = "%-9s  %-34s  %-19s  %-22s  %12s  %12s%n";

    private record Runs(String name, Future<CrossPost> with, Future<CrossPost> without) {}

    @Override
    public Integer call() throws Exception {
        HttpClient http =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Runs> all = new ArrayList<>();
        for (Scenario scenario : Scenario.ALL) {
            all.add(new Runs(
                    scenario.name(),
                    threads.submit(new CrossPost(scenario, http)::withRespite),
                    threads.submit(new CrossPost(scenario, http)::withoutRespite)));
        }
        threads.shutdown();

        System.out.printf(
                "A job sends %s posts to each simulated platform, over HTTP on loopback. Each limit is lowered to 3.%n%n",
                CrossPost.POSTS);
        System.out.printf(ROW, "", "", "", "", "With Respite", "Without");
        System.out.printf(ROW, "Platform", "Signal", "Rule", "Decision", "calls posted", "calls posted");
        for (Runs runs : all) {
            CrossPost with = runs.with().get();
            System.out.printf(
                    ROW,
                    runs.name(),
                    with.signal(),
                    with.limit().rule(),
                    with.decision(),
                    counts(with),
                    counts(runs.without().get()));
        }
        System.out.print("""

                The servers count the calls and the posts. "Without" is Resilience4j's default Retry (3 attempts, 500 ms apart)
                on every error status. An open breaker keeps the remaining posts from being sent while they would be refused.
                """);
        return ExitCode.OK;
    }

    private static String counts(CrossPost run) {
        return "%5s %6s".formatted(run.server().received(), run.server().accepted());
    }
}
