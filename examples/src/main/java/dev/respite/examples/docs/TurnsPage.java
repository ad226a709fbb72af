package dev.respite.examples.docs;

import static java.net.http.HttpResponse.BodyHandlers.ofString;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.Estimate;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The snippets of docs/turns.md. */
final class TurnsPage {
    private TurnsPage() {}

    static void attempt(Guard guard, HttpClient http, HttpRequest request, GuardPage.Jobs jobs) throws Exception {
        Call call = Call.of("POST", request.uri()).account("42").job("post-981");

        guard.attempt(call, () -> http.send(request, ofString()))
                .peekLeft(block -> jobs.reschedule("post-981", block.retryAt()));
    }

    static void cancelAndEstimate(Guard guard, Call call) {
        guard.cancel("post-981");

        Estimate backfill = guard.estimate(call, 8_000);
        System.out.println("Through by " + backfill.through() + (backfill.guess() ? ", at a guess" : ""));
    }

    static Optional<Block> tenants(Call call, Set<String> premium) {
        Call post = call.tenant("acme");

        Guard guard = Guard.builder(Platforms.X)
                .tenantWeights(tenant -> premium.contains(tenant) ? 3 : 1)
                .build();
        return guard.check(post);
    }

    static List<Allowance> operate(Guard guard) {
        guard.hold(Scope.tenant("acme"), Instant.now().plus(Duration.ofHours(2)));
        List<Allowance> used = guard.budgets(scope -> "acme".equals(scope.tenant()));
        return used;
    }
}
