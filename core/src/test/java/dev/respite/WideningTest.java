package dev.respite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class WideningTest extends Scenario {
    private final Guard x = guard(Platforms.X).build();
    private final Reply callsLeft = xWindow(429, 50, 49, 900);

    private static void refuseAccounts(Guard guard, Call call, Reply reply, int from, int to) {
        for (int i = from; i <= to; i++) {
            refuse(guard, call.account("user" + i), reply);
        }
    }

    static Stream<Arguments> unclear() {
        return Stream.of(
                arguments(Platforms.X, "POST https://api.x.com/2/tweets", reply(429, "", "x-rate-limit-remaining: 7")),
                arguments(Platforms.LINKEDIN, "POST https://api.linkedin.com/rest/posts", reply(429, "")),
                arguments(
                        Platforms.LINKEDIN,
                        "POST https://api.linkedin.com/rest/posts",
                        reply(
                                429,
                                "{'message':'Resource level throttle limit for calls to this resource is reached.'}")),
                arguments(
                        Platforms.TIKTOK,
                        "GET https://open.tiktokapis.com/v2/user/info/",
                        reply(429, "{'error':{'code':'rate_limit_exceeded'}}")));
    }

    @ParameterizedTest
    @MethodSource("unclear")
    void theFifthAccountWidensTheBucketToTheAppForAMinute(Platform platform, String request, Reply reply) {
        Guard guard = guard(platform).build();
        Call fresh = Case.call("fresh", request);

        refuseAccounts(guard, fresh, reply, 1, 4);
        assertThat(guard.check(fresh)).isEmpty();
        refuseAccounts(guard, fresh, reply, 5, 5);

        Block block = guard.check(fresh).orElseThrow();
        assertThat(waitOf(block)).hasSeconds(60);
        assertThat(block.basis()).isEqualTo(Basis.GUESS);
        assertThat(block.scope().isAppWide()).isTrue();
        assertThat(guard.check(Call.of("GET", "https://example.com/other").account("fresh")))
                .isEmpty();
        advance(60);
        assertThat(countAdmitted(guard, fresh, 3)).isEqualTo(3);
    }

    @Test
    void aClearOwnerIsNeverWidened() {
        Guard tiktok = guard(Platforms.TIKTOK).build();
        Call init = Call.of("POST", "https://open.tiktokapis.com/v2/post/publish/video/init/");

        refuseAccounts(x, TWEET, xWindow(429, 50, 0, 900), 1, 9);
        refuseAccounts(tiktok, init, reply(429, "{'error':{'code':'rate_limit_exceeded'}}"), 1, 9);

        assertThat(x.check(TWEET)).isEmpty();
        assertThat(tiktok.check(init)).isEmpty();
    }

    @Test
    void aSuccessOrAMinuteBetweenThemStartsTheCountAgain() {
        refuseAccounts(x, TWEET, callsLeft, 1, 4);
        assertThat(goes(x, TWEET)).isTrue();
        refuseAccounts(x, TWEET, callsLeft, 5, 8);
        advance(61);
        refuseAccounts(x, TWEET, callsLeft, 9, 12);

        assertThat(x.check(TWEET)).isEmpty();
    }

    @Test
    void onlyAnAccountNotYetRefusedCanProlongIt() {
        refuseAccounts(x, TWEET, callsLeft, 1, 5);
        advance(60);

        assertThat(waitOf(refuse(x, TWEET.account("user1"), callsLeft))).hasSeconds(120);
        assertThat(x.check(TWEET)).isEmpty();

        refuse(x, TWEET, callsLeft);
        assertThat(waitOf(x.check(TWEET.account("another")).orElseThrow())).hasSeconds(120);
    }

    @Test
    void fivePagesOfOneAccountWidenToThatAccount() {
        Guard meta = guard(Platforms.META).build();
        for (int page = 1; page <= 5; page++) {
            assertThat(meta.check(FEED)).isEmpty();
            refuse(
                    meta,
                    Call.of("GET", "https://graph.facebook.com/v21.0/200" + page + "/feed")
                            .account("a"),
                    metaError(32));
        }

        assertThat(meta.check(FEED).orElseThrow().scope()).isEqualTo(Scope.account("a"));
        assertThat(meta.check(FEED.account("b"))).isEmpty();
        advance(60);
        assertThat(goes(meta, FEED)).isTrue();
        assertThat(meta.blocks()).hasSize(5);
    }
}
