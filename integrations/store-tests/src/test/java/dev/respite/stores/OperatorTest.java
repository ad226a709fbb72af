package dev.respite.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.GuardListener;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What an operator sees and does, on any instance. */
@ParameterizedClass
@EnumSource(Backend.class)
class OperatorTest extends OnStore {
    private static final Instant RESET = START.plusSeconds(900);

    @Test
    void aNewInstanceKnowsTheStoredWindowBeforeItsFirstCall() {
        try (Guard first = instance(Platforms.X).build()) {
            first.attempt(X_ME, () -> window(10, 1, RESET));
            assertThat(permit(first, X_ME)).isPresent();
        }

        assertThat(instance(Platforms.X).build().check(X_ME)).isPresent();
        assertThat(used(instance(Platforms.X).build(), X_ME, "window")).isEqualTo(10);
        assertThat(goes(instance(Platforms.X).build(), X_ME)).isFalse();
    }

    @Test
    void aNewInstanceListsTheAppsStoredQuota() {
        try (Guard first = instance(Platforms.YOUTUBE).build()) {
            goes(first, YOUTUBE_COMMENT);
        }

        assertThat(instance(Platforms.YOUTUBE).build().budgets())
                .map(Allowance::used)
                .contains(50L);
    }

    @Test
    void aNewInstanceOnAReadOnlyStoreKnowsItsBlocksAndWindows() throws Exception {
        try (Guard first = instance(Platforms.X).build()) {
            first.hold(Scope.account("7"), RESET);
            first.attempt(X_ME, () -> window(10, 1, RESET));
        }

        try (Backend.ReadOnly readOnly = backend.readOnly(url)) {
            url = readOnly.url();
            Guard guard = instance(Platforms.X).build();

            assertThat(guard.blocks()).map(Block::scope).containsExactly(Scope.account("7"));
            assertThat(used(guard, X_ME, "window")).isEqualTo(9);
            assertThat(goes(guard, X_ME)).isTrue();
            assertThat(goes(guard, X_ME)).isFalse();
        }
    }

    @Test
    void aSpentDailyQuotaIsAnnouncedAndListedOnEveryInstance() {
        List<Block> announced = new CopyOnWriteArrayList<>();
        Guard watching = instance(Platforms.YOUTUBE)
                .budget("units", 100)
                .listener(new GuardListener() {
                    @Override
                    public void onBlockStarted(Block block) {
                        announced.add(block);
                    }
                })
                .build();
        Guard spending = instance(Platforms.YOUTUBE).budget("units", 100).build();

        assertThat(goes(spending, YOUTUBE_COMMENT)).isTrue();
        assertThat(goes(spending, YOUTUBE_COMMENT)).isTrue();

        eventually(() -> assertThat(announced).map(Block::rule).containsExactly("budget.units"));
        assertThat(Stream.of(
                        spending,
                        watching,
                        instance(Platforms.YOUTUBE).budget("units", 100).build()))
                .allSatisfy(guard -> assertThat(guard.blocks())
                        .map(Block::until)
                        .containsExactly(Instant.parse("2019-03-11T07:00:00Z")));
        assertThat(log.lines()).anyMatch(line -> line.contains("budget.units"));
    }

    @Test
    void aHoldOnARouteAsPeopleTypeItStopsThatRouteEverywhere() {
        Guard other = instance(Platforms.X).build();

        instance(Platforms.X).build().hold(Scope.app().bucket("post /2/tweets/"), RESET);

        await(() -> other.check(call("POST", "https://api.x.com/2/tweets")).isPresent());
        assertThat(goes(other, X_ME)).isTrue();
    }
}
