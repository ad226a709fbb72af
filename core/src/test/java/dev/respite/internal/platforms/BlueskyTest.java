package dev.respite.internal.platforms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.parse.Request;
import dev.respite.internal.rules.Rulebook;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Response;
import dev.respite.testkit.SimulatedBluesky;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlueskyTest extends Scenario {
    private static final Call CREATE = post("repo.createRecord").account("a");
    private static final Call LOGIN = post("server.createSession");

    private final Guard guard = guard(Platforms.BLUESKY).build();
    private final SimulatedBluesky bluesky = new SimulatedBluesky(clock);

    private static Call post(String method) {
        return Call.of("POST", "https://bsky.social/xrpc/com.atproto." + method);
    }

    private static Call withJson(Call call, String json) {
        return call.content("application/json", json.replace('\'', '"').getBytes(UTF_8));
    }

    private static Call login(String identifier) {
        return withJson(LOGIN, "{'identifier':'" + identifier + "','password':'x'}");
    }

    private static Call batch(List<String> actions) {
        List<String> writes = actions.stream()
                .map(action -> "{'value':{'$type':'app.bsky.feed.post'},'$type':'com.atproto.repo.applyWrites#" + action
                        + "'}")
                .toList();
        return withJson(post("repo.applyWrites").account("a"), "{'writes':" + writes + "}");
    }

    private Reply window(int status, int limit, int seconds, int remaining) {
        return reply(
                status,
                "{}",
                "RateLimit-Limit: " + limit,
                "RateLimit-Remaining: " + remaining,
                "RateLimit-Reset: " + (clock.instant().getEpochSecond() + seconds),
                "RateLimit-Policy: " + limit + ";w=" + seconds);
    }

    private Reply simulated(Call call) {
        Response response = bluesky.send(
                call.method(),
                call.uri(),
                call.account(),
                Request.of(call).content().text());
        return Reply.of(response.status(), response.headers(), response.body());
    }

    private long accepted(Call call, int offered) {
        return IntStream.range(0, offered)
                .filter(i -> guard.attempt(call, () -> simulated(call)).isRight())
                .count();
    }

    @ParameterizedTest
    @CsvSource({"create, 3", "create update delete delete, 7", "later, 1", "'', 1"})
    void aBatchCostsTheSumOfItsWrites(String actions, int points) {
        Call batch = batch(List.of(actions.split(" ", -1)));

        assertThat(Rulebook.stateless(Platforms.BLUESKY).route(batch).claims())
                .filteredOn(claim -> claim.bucket().equals("writes"))
                .extracting(claim -> List.of(claim.cost(batch), claim.cost(batch.cost(50))))
                .containsExactly(List.of(points, 50), List.of(points, 50));
    }

    @Test
    void pointsAreCountedWhileRepliesShowOnlyTheAddress() {
        Call batch = batch(nCopies(200, "create"));

        assertThat(IntStream.range(0, 20)
                        .filter(i -> guard.attempt(batch, () -> window(200, 3000, 300, 100 - i))
                                .isRight()))
                .hasSize(8);
        assertThat(guard.check(CREATE)).isEmpty();
        assertThat(guard.check(batch.account("b"))).isEmpty();
    }

    @Test
    void theDaysPointsRunOutAfterSevenFullHours() {
        Call batch = batch(nCopies(200, "delete"));
        for (int hour = 0; hour < 9; hour++) {
            assertThat(accepted(batch, 30)).as("hour %s", hour).isEqualTo(hour < 7 ? 25 : 0);
            advance(3602);
        }
        assertThat(bluesky.refused()).isZero();
    }

    @Test
    void aLimitOnTheHoursPointsLeavesTheDaysAlone() {
        Guard capped = guard(Platforms.BLUESKY).budget("writes", 30).build();
        for (int hour = 0; hour < 2; hour++) {
            assertThat(IntStream.range(0, 20)
                            .filter(i -> capped.attempt(CREATE, () -> simulated(CREATE))
                                    .isRight()))
                    .hasSize(10);
            advance(3602);
        }
    }

    @Test
    void aServerThatShowsItHasNoSuchLimitIsNotHeldToIt() {
        Call blob = post("repo.uploadBlob").account("a");

        assertThat(countAdmitted(guard, CREATE, 4000)).isEqualTo(4000);
        assertThat(IntStream.range(0, 1500)
                        .filter(i -> guard.attempt(blob, () -> window(200, 3000, 300, 2999 - i))
                                .isRight()))
                .hasSize(1500);
    }

    @Test
    void pointsFollowTheDidAcrossTokensAndHosts() {
        Call elsewhere = Call.of("POST", "https://fungus.us-east.host.bsky.network/xrpc/com.atproto.repo.putRecord");
        refuse(guard, post("repo.createRecord").accountFromToken(token("did:plc:a", 1)), window(429, 5000, 3600, 0));

        assertThat(guard.check(elsewhere.accountFromToken(token("did:plc:a", 2))))
                .isPresent();
        assertThat(guard.check(elsewhere.accountFromToken(token("did:plc:b", 1))))
                .isEmpty();
    }

    private static String token(String did, int issuedAt) {
        byte[] claims = ("{\"sub\":\"" + did + "\",\"iat\":" + issuedAt + "}").getBytes(UTF_8);
        return "Bearer e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims) + ".signature";
    }

    @Test
    void anOperatorMayNameAHostBeforeWrites() {
        assertThat(Rulebook.stateless(Platforms.BLUESKY).bucketNamed("bsky.social Writes"))
                .isEqualTo("writes");
    }

    @Test
    void eachLoginIsCountedAloneAndKeptAsADigest() {
        assertThat(accepted(login("alice.test"), 40)).isEqualTo(30);
        assertThat(accepted(login("bob.test"), 40)).isEqualTo(30);

        assertThat(bluesky.refused()).isZero();
        assertThat(guard.check(login("alice.test").account("a"))).isPresent();
        assertThat(guard.check(LOGIN)).isEmpty();
        assertThat(guard.blocks() + " " + guard.budgets())
                .contains("logins for #")
                .doesNotContain("alice");
    }

    @Test
    void failedLoginsCountTowardsTheDayThatTheirRepliesDoNotShow() {
        Call login = login("alice.test");
        int sent = 0;
        for (int round = 0; round < 12; round++) {
            for (int left = 29; left >= 0; left--) {
                Reply wrongPassword = window(401, 30, 300, left);
                sent += guard.attempt(login, () -> wrongPassword).isRight() ? 1 : 0;
            }
            advance(302);
        }
        assertThat(sent).isEqualTo(300);
    }

    @Test
    void aLoginOfNobodyKnownHoldsNoOther() {
        for (Reply reply :
                List.of(window(429, 300, 86_400, 0), reply(429, "{'error':'RateLimitExceeded'}"), retryAfter(60))) {
            assertThat(refuse(guard, LOGIN, reply).until()).isAfter(START);
            assertThat(guard.check(LOGIN)).isEmpty();
        }
        assertThat(guard.attempt(LOGIN, () -> window(200, 30, 300, 0)).isRight())
                .isTrue();
        assertThat(guard.check(LOGIN)).isEmpty();
        assertThat(guard.blocks()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "/xrpc/app.bsky.actor.getProfile, true",
        "/xrpc/_health, false",
        "/xrpc/com.atproto.sync.getRepo, false",
        "/oauth/token, false",
        "/.well-known/atproto-did, false"
    })
    void theLimitOfTheAddressCoversOnlyMethods(String path, boolean held) {
        refuse(guard, CREATE, window(429, 3000, 300, 0));

        assertThat(guard.check(Call.of("GET", "https://bsky.social" + path).account("b"))
                        .isPresent())
                .isEqualTo(held);
    }

    @ParameterizedTest
    @CsvSource({
        "repo.uploadBlob, 1000, 1000",
        "server.createAccount, 100, 0",
        "server.deleteAccount, 50, 0",
        "server.resetPassword, 50, 0",
        "server.requestPasswordReset, 15, 0",
        "identity.updateHandle, 10, 10",
        "server.requestAccountDelete, 5, 5",
        "server.requestEmailConfirmation, 5, 5",
        "server.requestEmailUpdate, 5, 5"
    })
    void aMethodsPublishedLimitHoldsBeforeAnyReplyShowsIt(String method, int first, int second) {
        assertThat(List.of("a", "b").stream()
                        .map(account -> IntStream.range(0, first + 1)
                                .filter(i -> guard.attempt(post(method).account(account), () -> reply(502, ""))
                                        .isRight())
                                .count()))
                .containsExactly((long) first, (long) second);
    }

    @Test
    void theLargestBatchThatTheServerTakesIsPricedInFull() {
        // The server takes 200 writes and 1,000,000 bytes.
        String write = "{'value':{'text':'" + "x".repeat(4930) + "'},'$type':'com.atproto.repo.applyWrites#create'}";
        Call batch = withJson(post("repo.applyWrites").account("a"), "{'writes':" + nCopies(200, write) + "}");

        assertThat(IntStream.range(0, 20)
                        .filter(i -> guard.attempt(batch, () -> window(200, 3000, 300, 100 - i))
                                .isRight()))
                .hasSize(8);
    }
}
