package dev.respite.examples.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CoroutinesTest {
    @Test
    void aCoroutineThatIsCancelledWhileItWaitsSendsNothingMore() throws Exception {
        try (Scenario on = new Scenario(Api.META)) {
            CompletableFuture<Void> waiting = new CompletableFuture<>();
            CompletableFuture<Void> timer = new CompletableFuture<>();
            Guard guard = Guard.builder(on.api.platform)
                    .clock(on.clock)
                    .timer(wait -> {
                        waiting.complete(null);
                        return timer;
                    })
                    .build();
            var ktor = on.closing(KotlinRecipes.unguardedKtor());
            on.script(on.api.shortWait());
            var cancelled = KotlinRecipes.startPublish(guard, ktor, on.url("/1234/feed"), "cancelled");
            waiting.get(60, TimeUnit.SECONDS);

            cancelled.cancel(true);
            on.clock.advance(java.time.Duration.ofMinutes(1));
            timer.complete(null);
            KotlinRecipes.startPublish(guard, ktor, on.url("/1234/feed"), "next")
                    .get(60, TimeUnit.SECONDS);

            assertThat(on.received).extracting(request -> request.account()).containsExactly("cancelled", "next");
        }
    }
}
