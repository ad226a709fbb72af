package dev.respite.redis;

import static dev.respite.redis.Fixtures.HOUR;
import static dev.respite.redis.Fixtures.MINUTE;
import static dev.respite.redis.Fixtures.await;
import static dev.respite.redis.Fixtures.daily;
import static dev.respite.redis.Fixtures.eventually;
import static dev.respite.redis.Fixtures.receipt;
import static dev.respite.redis.Fixtures.reported;
import static dev.respite.redis.Fixtures.sliding;
import static dev.respite.redis.Fixtures.stop;
import static dev.respite.redis.Fixtures.take;
import static dev.respite.redis.Fixtures.used;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.limit.Charge;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.limit.Ledger.Level;
import dev.respite.limit.Ledger.Mode;
import dev.respite.platform.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutageTest extends OnOwnRedis {
    private final Charge units = daily(0, 100, now);

    /** A store that can be cut off on its own, since it has its own user. */
    private RedisStore separable() {
        redis.cli("ACL", "SETUSER", "away", "on", ">secret", "~respite:*", "&respite:*", "+@all", "-@dangerous");
        return stores.patient(RedisStore.builder(redis.url().replace("//", "//away:secret@")));
    }

    private void cutOff(RedisStore store) {
        redis.cli("ACL", "SETUSER", "away", "off");
        redis.cli("CLIENT", "KILL", "USER", "away");
        await(() -> !store.isAvailable());
    }

    private void letBack(RedisStore store) {
        redis.cli("ACL", "SETUSER", "away", "on");
        await(store::isAvailable);
    }

    private void assertOneOutageWasLogged() {
        eventually(() -> assertThat(log.lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("WARN Redis is unavailable"),
                        line -> assertThat(line).startsWith("INFO Redis is available")));
    }

    @Test
    void aRedisThatIsDownAtStartupGetsWhatWasLearnedWithoutIt() {
        redis.kill();
        RedisStore store = store();
        Ledger ledger = store.open("app", clock);
        assertThat(store.isAvailable()).isFalse();
        IntStream.range(0, 1200).forEach(i -> ledger.merge(stop(Scope.account("u" + i), now + HOUR), now));
        ledger.settle(receipt(10, 4, now + HOUR, now), now);
        assertThat(take(ledger, now, sliding(4, 6), daily(70, 100, now), reported(1)))
                .isTrue();
        assertThat(take(ledger, now, sliding(3, 6))).isFalse();

        redis.restart();
        await(store::isAvailable);

        Ledger fresh = ledger();
        assertThat(fresh.holds()).hasSize(1200);
        assertThat(fresh.read(List.of(sliding(0, 6), units, reported(0)), now).join())
                .map(Level::used)
                .containsExactly(4L, 70L, 7L);
        assertOneOutageWasLogged();
    }

    @Test
    void aHungRedisDelaysOneCallAndThenNone() {
        RedisStore store = stores.of(RedisStore.builder(redis.url()).timeout(Duration.ofMillis(200)));
        Ledger ledger = store.open("app", clock);
        await(store::isAvailable);
        redis.pause();

        assertThat(take(ledger, now, sliding(1, 2))).isTrue();

        assertThat(store.isAvailable()).isFalse();
        assertThat(ledger.take(List.of(sliding(1, 2)), Mode.TAKE, now)).isCompletedWithValue(Optional.empty());
        ledger.merge(stop(APP, now + MINUTE), now);
        assertThat(ledger.lease(stop(APP, now + MINUTE), now + MINUTE)).isCompletedWithValue(true);
        redis.resume();
        await(store::isAvailable);
        Ledger fresh = ledger();
        assertThat(fresh.hold(APP).until()).isEqualTo(now + MINUTE);
        assertThat(used(fresh, now, sliding(0, 2))).isEqualTo(2);
        assertOneOutageWasLogged();
    }

    @Test
    void withoutRedisAnInstanceGoesOnFromTheTotalThatItLastSaw() {
        Ledger ledger = ledger();
        assertThat(take(ledger(), now, sliding(4, 6), daily(80, 100, now))).isTrue();
        assertThat(take(ledger, now, sliding(1, 6), daily(10, 100, now))).isTrue();

        redis.kill();

        assertThat(take(ledger, now, sliding(2, 6))).isFalse();
        assertThat(take(ledger, now, daily(11, 100, now))).isFalse();
        assertThat(take(ledger, now, sliding(1, 6), daily(10, 100, now))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"flush", "restart", "old snapshot"})
    void whatRedisLosesIsRestoredOnceAndWithNoCallMade(String fault) {
        Ledger one = ledger();
        Ledger other = ledger();
        assertThat(take(one, now, sliding(1, 6), daily(10, 100, now))).isTrue();
        if (fault.equals("old snapshot")) {
            redis.cli("SAVE");
        }
        Hold hold = stop(APP, now + HOUR);
        one.merge(hold, now);
        assertThat(take(one, now, sliding(1, 6), daily(20, 100, now))).isTrue();
        assertThat(take(other, now, sliding(3, 6), daily(30, 100, now))).isTrue();

        if (fault.equals("flush")) {
            redis.cli("FLUSHALL");
        } else {
            redis.restart();
        }

        eventually(() -> assertThat(log.lines())
                .filteredOn(line -> line.startsWith("INFO"))
                .hasSize(2));
        Ledger fresh = ledger();
        assertThat(fresh.holds()).containsExactly(hold);
        assertThat(fresh.read(List.of(sliding(0, 6), units), now).join())
                .map(Level::used)
                .containsExactly(5L, 60L);
    }

    @Test
    void aReportedWindowIsRestoredWithTheLeastThatWasLeft() {
        Ledger ledger = ledger();
        ledger.settle(receipt(10, 3, now + HOUR, now), now);
        // One reply that was overtaken, and one that reported nothing.
        ledger.settle(receipt(10, 8, now + HOUR, now), now);
        assertThat(take(ledger, now, reported(1))).isTrue();
        ledger.settle(List.of(new Receipt(reported(1), true, now, Outcome.COUNTED, null)), now);
        assertThat(take(ledger, now, reported(1))).isTrue();
        assertThat(used(ledger, now, reported(0))).isEqualTo(9);

        redis.restart();

        assertOneOutageWasLogged();
        assertThat(used(ledger(), now, reported(0))).isEqualTo(9);
    }

    @Test
    void aCallRightAfterAFlushFindsNoEmptyBudget() {
        Ledger ledger = ledger();
        assertThat(take(ledger, now, daily(100, 100, now))).isTrue();

        redis.cli("FLUSHALL");

        assertThat(take(ledger, now, daily(1, 100, now))).isFalse();
        assertOneOutageWasLogged();
    }

    @Test
    void aFlushOfTheScriptsIsNoOutage() {
        Ledger ledger = ledger();
        redis.cli("SCRIPT", "FLUSH");

        assertThat(take(ledger, now, daily(5, 100, now))).isTrue();

        assertThat(used(ledger(), now, units)).isEqualTo(5);
        assertThat(log.lines()).isEmpty();
    }

    @Test
    void anInstanceThatWasCutOffCatchesUpAndResurrectsNothing() {
        RedisStore store = separable();
        Ledger away = store.open("app", clock);
        Ledger stayed = ledger();
        Stream.of("released there", "released here", "extended")
                .forEach(id -> stayed.merge(stop(Scope.account(id), now + HOUR), now));
        await(() -> away.holds().size() == 3);
        assertThat(take(away, now, daily(10, 100, now))).isTrue();
        cutOff(store);

        Hold extended = stop(Scope.account("extended"), now + 2 * HOUR);
        Hold learnedThere = stop(Scope.account("learned there"), now + HOUR);
        Hold learnedHere = stop(Scope.account("learned here"), now + HOUR);
        stayed.release(Scope.account("released there"), now);
        stayed.merge(extended, now);
        stayed.merge(learnedThere, now);
        away.release(Scope.account("released here"), now);
        away.merge(learnedHere, now);
        assertThat(take(stayed, now, daily(20, 100, now))).isTrue();
        assertThat(take(away, now, daily(5, 100, now))).isTrue();
        letBack(store);

        assertThat(away.holds()).containsExactlyInAnyOrder(extended, learnedThere, learnedHere);
        eventually(() -> assertThat(stayed.holds()).containsExactlyInAnyOrder(extended, learnedThere, learnedHere));
        assertThat(used(stayed, now, units)).isEqualTo(35);
    }

    /** In a cluster, a message between nodes can be lost while every client stays connected. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChangeWhoseMessageWasLostIsFound(boolean anotherFollows) {
        Ledger ledger = stores.of(RedisStore.builder(redis.url())).open("app", clock);
        await(() -> redis.cli("EXISTS", HOLDS).equals("1"));
        Ledger other = ledger();
        Hold hold = stop(APP, now + HOUR);

        redis.cli(
                "HSET",
                HOLDS,
                "changes",
                "1",
                "app:*",
                Entry.blank(APP).merge(hold, now).text());
        if (anotherFollows) {
            other.merge(stop(Scope.account("7"), now + HOUR), now);
        }

        eventually(() -> assertThat(ledger.hold(APP)).isEqualTo(hold));
    }
}
