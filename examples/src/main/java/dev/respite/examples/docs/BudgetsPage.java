package dev.respite.examples.docs;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.limit.Allowance;
import dev.respite.platform.Bucket;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import java.time.ZoneOffset;
import java.util.List;

/** The snippets of docs/budgets.md. */
final class BudgetsPage {
    private BudgetsPage() {}

    static List<Guard> state() {
        Guard videos = Guard.builder(Platforms.YOUTUBE)
                .budget("units", 10_000)
                .budget("uploads", 100)
                .build();

        Guard posts = Guard.builder(Platforms.LINKEDIN)
                .budget(Budget.daily("shares", 150, ZoneOffset.UTC).per(Bucket.eachOf("POST /rest/posts")))
                .withoutBudget("app-day")
                .build();
        return List.of(videos, posts);
    }

    static List<Call> priority(Call call) {
        Call backfill = call.background();
        Call batch = call.cost(9);
        return List.of(backfill, batch);
    }

    static void read(Guard videos) {
        for (Allowance allowance : videos.budgets()) {
            System.out.println(allowance.budget() + ": " + allowance.used() + " used, " + allowance.left());
        }
    }
}
