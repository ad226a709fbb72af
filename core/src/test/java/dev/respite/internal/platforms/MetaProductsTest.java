package dev.respite.internal.platforms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetaProductsTest extends Scenario {
    private static final Map<String, Call> PRODUCTS = Map.of(
            "graph", call("POST", "/1/messages"),
            "marketing", call("GET", "/act_2/campaigns"),
            "instagram", call("POST", "/3/media"),
            "threads", Call.of("GET", "https://graph.threads.net/v1.0/me").account("a"),
            "whatsapp",
                    call("POST", "/5/messages").content(null, "{\"messaging_product\":\"whatsapp\"}".getBytes(UTF_8)));

    private final CircuitBreakerRegistry breakers = CircuitBreakerRegistry.ofDefaults();
    private final Guard guard =
            guard(Platforms.META).name("meta").circuitBreakerRegistry(breakers).build();

    private static Call call(String method, String path) {
        return Call.of(method, "https://graph.facebook.com/v23.0" + path).account("a");
    }

    private static String usage(String id, String type, int minutesToWait) {
        return "X-Business-Use-Case-Usage: {\"%s\":[{\"type\":\"%s\",\"call_count\":1,\"estimated_time_to_regain_access\":%d}]}"
                .formatted(id, type, minutesToWait);
    }

    private void answer(Call call, Reply reply) {
        assertThat(guard.attempt(call, () -> reply).isRight()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"graph", "marketing", "instagram", "threads", "whatsapp"})
    void code4StopsTheProductThatMetIt(String product) {
        refuse(guard, PRODUCTS.get(product), metaError(4));

        assertThat(PRODUCTS.keySet())
                .filteredOn(each -> !goes(guard, PRODUCTS.get(each).account("b")))
                .containsExactly(product);
        assertThat(breakers.getAllCircuitBreakers())
                .filteredOn(breaker -> breaker.getState() == CircuitBreaker.State.OPEN)
                .extracting(CircuitBreaker::getName)
                .containsExactly(product.equals("graph") ? "meta" : "meta." + product);
    }

    @Test
    void releasingTheAppEndsCode4OnPlainGraphCalls() {
        refuse(guard, FEED, metaError(4));

        assertThat(guard.release(Scope.app())).isTrue();
        assertThat(guard.blocks()).isEmpty();
    }

    @Test
    void code17StillStopsItsAccountOnEveryProduct() {
        refuse(guard, FEED, metaError(17));

        assertThat(PRODUCTS.values()).noneMatch(call -> goes(guard, call));
    }

    @Test
    void theAppsBreakerStaysOpenWhileEitherOfItsBlocksLasts() {
        refuse(guard, FEED, metaError(4));
        guard.hold(Scope.app(), START.plusSeconds(60));

        guard.release(Scope.app().bucket("graph"));
        assertThat(breakers.circuitBreaker("meta").getState()).isEqualTo(CircuitBreaker.State.OPEN);

        guard.release(Scope.app());
        assertThat(breakers.circuitBreaker("meta").getState()).isEqualTo(CircuitBreaker.State.CLOSED);
    }

    @Test
    void aCampaignIsHeldWithTheAdAccountThatItsHeaderNamed() {
        Call campaign = call("GET", "/901/insights");
        answer(campaign, reply(200, "{}", usage("1", "ads_insights", 0)));
        answer(call("GET", "/902/insights"), reply(200, "{}", usage("2", "ads_insights", 0)));

        refuse(guard, call("GET", "/act_1/insights"), metaError(80000, usage("1", "ads_insights", 30)));

        assertThat(waitOf(guard.check(campaign).orElseThrow())).hasMinutes(30);
        assertThat(guard.check(call("GET", "/903/insights").target("act_1"))).isPresent();
        assertThat(guard.check(call("GET", "/902/insights"))).isEmpty();
        assertThat(guard.check(call("POST", "/901"))).isEmpty();
    }

    @Test
    void manyCampaignsOfOneAdAccountDoNotStopTheToken() {
        for (int campaign = 901; campaign <= 910; campaign++) {
            refuse(guard, call("GET", "/" + campaign + "/insights"), metaError(80000, usage("1", "ads_insights", 30)));
        }

        assertThat(guard.blocks()).extracting(block -> block.scope().bucket()).containsExactly("1 ads_insights");
    }

    @Test
    void aBlockUnderACampaignsOwnIdStillHoldsOnceItsAdAccountIsKnown() {
        answer(call("GET", "/901/insights"), reply(200, "{}", usage("1", "ads_insights", 0)));

        guard.hold(Scope.account("a").bucket("901"), START.plusSeconds(60));

        assertThat(guard.check(call("GET", "/901/insights"))).isPresent();
    }

    @Test
    void aPagesFeedIsNotTakenForAnAdAccounts() {
        answer(call("GET", "/7/ads_posts"), reply(200, "{}", usage("1", "ads_management", 0)));

        refuse(guard, call("GET", "/act_1/ads"), metaError(80004, usage("1", "ads_management", 30)));

        assertThat(goes(guard, call("POST", "/7/feed"))).isTrue();
    }

    @Test
    void pagesByUsernameAreToldApartWithOrWithoutDigits() {
        refuse(guard, call("GET", "/cafe24/feed"), retryAfter(60));

        assertThat(goes(guard, call("GET", "/Cafe24/feed"))).isFalse();
        assertThat(goes(guard, call("GET", "/radio99/feed"))).isTrue();
    }

    @Test
    void aThreadsReplyIsNotHeldByTheCapOnPosts() {
        assertThat(countAdmitted(guard, call("POST", "/6/threads_publish?creation_id=70"), 300))
                .isEqualTo(250);

        answer(call("POST", "/6/threads?reply_to_id=1"), reply(200, "{'id':'71'}"));

        assertThat(goes(guard, call("POST", "/6/threads_publish?creation_id=71")))
                .isTrue();
        assertThat(goes(guard, call("POST", "/6/threads?auto_publish_text=true")))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"55, daily_budget, 613, 1487632", "55, lifetime_budget, 613, 1487632", "act_2, spend_cap, 17, 1885172"})
    void aCapOnBudgetEditsLeavesOtherEditsFree(String object, String field, int code, int subcode) {
        Call edit = call("POST", "/" + object);
        Call ofBudget = edit.content(null, (field + "=500").getBytes(UTF_8));

        refuse(guard, ofBudget, reply(400, "{'error':{'code':%d,'error_subcode':%d}}".formatted(code, subcode)));

        assertThat(goes(guard, ofBudget)).isFalse();
        assertThat(goes(guard, edit.content(null, "status=PAUSED".getBytes(UTF_8))))
                .isTrue();
    }
}
