package dev.respite.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.limit.Block;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RouteMergerTest extends Scenario {
    private final Guard guard = guard(Platforms.HTTP).build();

    private static Call get(String path) {
        return Call.of("GET", "https://a.example" + path).account("a");
    }

    private void refuseEach(String... paths) {
        for (String path : paths) {
            refuse(guard, get(path), retryAfter(600));
        }
    }

    @Test
    void threeRoutesThatDifferInANameBecomeOne() {
        Call reused = get("/users/dan/posts");
        assertThat(guard.check(reused)).isEmpty();

        refuseEach("/users/alice/posts", "/users/bob/posts", "/users/eve/posts");

        Block block = guard.check(reused).orElseThrow();
        assertThat(block.scope().bucket()).isEqualTo("a.example GET /users/:id/posts");
        assertThat(waitOf(block)).hasMinutes(10);
        assertThat(List.of(
                        get("/users/dan/likes"),
                        reused.account("b"),
                        Call.of("GET", "https://b.example/users/dan/posts").account("a")))
                .allMatch(call -> goes(guard, call));
    }

    @Test
    void aSuccessBetweenKeepsThemApart() {
        refuseEach("/users/alice/posts", "/users/bob/posts");
        assertThat(goes(guard, get("/health"))).isTrue();
        refuseEach("/users/eve/posts");

        assertThat(goes(guard, get("/users/dan/posts"))).isTrue();
    }

    @Test
    void aMergeLastsWhileItIsMetAndIsDroppedAnHourAfter() {
        refuseEach("/users/alice/posts", "/users/bob/posts", "/users/eve/posts");
        advance(4000);
        refuseEach("/users/alice/posts");
        assertThat(goes(guard, get("/users/dan/posts"))).isFalse();

        advance(4000);
        assertThat(goes(guard, get("/health"))).isTrue();
        refuseEach("/users/alice/posts");
        assertThat(goes(guard, get("/users/dan/posts"))).isFalse();

        advance(4201);
        assertThat(goes(guard, get("/health"))).isTrue();
        refuseEach("/users/alice/posts");
        assertThat(goes(guard, get("/users/dan/posts"))).isTrue();
    }

    @Test
    void fiveUnlikeRoutesRefusedInARowMeanTheHost() {
        refuseEach("/a", "/b/b", "/c/c/c", "/d/d/d/d", "/e/e/e/e/e");

        assertThat(guard.check(get("/f/g")).orElseThrow().scope().bucket()).isEqualTo("a.example");
    }

    @Test
    void routesThatAPatternNamesAreNeverMerged() {
        Guard repos =
                guard(Platform.builder("p").routes("/repos/{repo}").build()).build();

        Stream.of("a", "b", "c").forEach(repo -> refuse(repos, get("/repos/" + repo), retryAfter(600)));

        assertThat(goes(repos, get("/repos/d"))).isTrue();
    }

    @Test
    void routesWhoseWaitsDisagreeHaveLimitsOfTheirOwn() {
        refuse(guard, get("/v1/search"), retryAfter(60));
        refuse(guard, get("/v1/export"), retryAfter(3600));
        refuse(guard, get("/v1/report"), retryAfter(86_400));

        assertThat(goes(guard, get("/v1/profile"))).isTrue();
    }

    @Test
    void waitsThatCountDownToOneResetAgree() {
        refuse(guard, get("/users/alice/posts"), retryAfter(600));
        advance(200);
        refuse(guard, get("/users/bob/posts"), retryAfter(400));
        advance(200);
        refuse(guard, get("/users/eve/posts"), retryAfter(201));

        assertThat(goes(guard, get("/users/dan/posts"))).isFalse();
    }

    @Test
    void aFarLongerWaitHoldsOnlyItsOwnRouteUntilThreeHaveMetIt() {
        refuseEach("/v1/search", "/v1/export", "/v1/report");
        Call profile = get("/v1/profile").account("b");

        refuse(guard, get("/v1/export").account("b"), retryAfter(86_400));
        assertThat(waitOf(guard.check(get("/v1/export").account("b")).orElseThrow()))
                .hasDays(1);
        assertThat(guard.check(profile)).isEmpty();

        refuse(guard, get("/v1/search").account("b"), retryAfter(86_400));
        refuse(guard, get("/v1/report").account("b"), retryAfter(86_400));
        assertThat(waitOf(guard.check(profile).orElseThrow())).hasDays(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 429})
    void aFarLongerWindowIsNotCountedForTheMergedRoute(int status) {
        refuseEach("/v1/search", "/v1/export", "/v1/report");
        Call export = get("/v1/export").account("b");

        assertThat(guard.attempt(export, () -> reply(status, "", "RateLimit: limit=5, remaining=0, reset=86400"))
                        .isRight())
                .isEqualTo(status == 200);

        assertThat(waitOf(guard.check(export).orElseThrow())).hasDays(1);
        assertThat(guard.check(get("/v1/profile").account("b"))).isEmpty();
    }
}
