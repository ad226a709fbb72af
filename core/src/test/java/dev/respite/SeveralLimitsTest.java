package dev.respite;

import static java.time.Duration.ofSeconds;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.platform.Bucket;
import dev.respite.platform.Budget;
import dev.respite.platform.Field;
import dev.respite.platform.Kind;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls that are under more than one block or budget at once. */
class SeveralLimitsTest extends Scenario {
    private static Budget window(String name) {
        return Budget.reported(
                name, null, Field.header("left"), Field.header(name).in(SECONDS));
    }

    @ParameterizedTest
    @CsvSource({"10, 20, app, 20", "20, 10, route, 20", "20, 20, route, 20"})
    void aRefusalNamesTheScopeOfItsLongestLimit(int route, int app, String longest, int seconds) {
        Platform platform = Platform.builder("p")
                .window(Kind.WAIT, window("route"))
                .window(Kind.WAIT, window("app").per(Bucket.EVERYTHING.appWide()))
                .build();

        Block block =
                refuse(guard(platform).build(), ITEMS, reply(429, "", "left: 0", "route: " + route, "app: " + app));

        assertThat(block.rule()).isEqualTo("p." + longest);
        assertThat(block.scope().isAppWide()).isEqualTo(longest.equals("app"));
        assertThat(waitOf(block)).hasSeconds(seconds);
    }

    @Test
    void ofTwoBlocksWithOneEndTheWiderIsNamed() {
        Guard guard = guard(Platforms.X).build();
        guard.hold(Scope.account("a"), START.plusSeconds(5));
        guard.hold(Scope.app(), START.plusSeconds(5));

        assertThat(refuse(guard, TWEET, OK).scope()).isEqualTo(Scope.app());
    }

    @ParameterizedTest
    @CsvSource({"131056, 60", "131049, 86400"})
    void aLimitOnARecipientAndOneOnThePageGiveTheLaterEnd(int code, int seconds) {
        Reply reply = metaError(
                code,
                "X-Business-Use-Case-Usage: {\"1001\":[{\"type\":\"pages\",\"estimated_time_to_regain_access\":1}]}");

        assertThat(waitOf(refuse(guard(Platforms.META).build(), FEED, reply))).hasSeconds(seconds);
    }

    @Test
    void accountsOnManyThreadsNeverOverspendTheBudgetThatTheyShare() {
        Duration window = ofSeconds(60);
        Guard guard = guard(Platforms.HTTP)
                .budget(Budget.sliding("shared", 3000, window).per(Bucket.EVERYTHING.appWide()))
                .budget(Budget.sliding("own", 3000, window))
                .build();

        int admitted = IntStream.range(0, 8)
                .parallel()
                .map(account -> countAdmitted(guard, ITEMS.account("n" + account), 400))
                .sum();

        assertThat(admitted).isEqualTo(3000);
        assertThat(guard.budgets(Scope::isAppWide)).extracting(Allowance::used).isEqualTo(List.of(3000L));
    }
}
