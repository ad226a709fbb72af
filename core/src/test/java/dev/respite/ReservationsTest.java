package dev.respite;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.time.ZoneOffset.UTC;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.http.Call;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Bucket;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.SimulatedX;
import java.net.ConnectException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReservationsTest extends Scenario {
    private static final Call THREAD = TWEET.job("thread");
    private static final Call UPLOAD =
            Call.of("POST", "https://api.x.com/2/media/upload").account("a");

    private final SimulatedX x = new SimulatedX(clock).userDailyLimit(17);
    private final Guard guard = guard(Platforms.X).build();

    private int publish(Guard through, Call call, int offered) {
        int published = 0;
        while (published < offered && through.attempt(call, () -> send(x, call)).isRight()) {
            published++;
        }
        return published;
    }

    @Test
    void aThreadOfFiveWaitsWholeForTomorrowAndLeavesTodaysThreeToOthers() {
        publish(guard, TWEET, 14);

        Block block = guard.reserve(nCopies(5, THREAD)).getLeft();

        assertThat(block.rule()).isEqualTo("budget.user-day");
        assertThat(block.retryAt()).isBetween(START.plus(ofHours(24)), START.plus(ofHours(25)));
        assertThat(guard.reserve(nCopies(5, THREAD)).getLeft().retryAt()).isEqualTo(block.retryAt());
        assertThat(publish(guard, TWEET, 9)).isEqualTo(3);
        clock.set(block.retryAt());
        assertThat(guard.reserve(nCopies(5, THREAD)).isRight()).isTrue();
        assertThat(publish(guard, THREAD, 5)).isEqualTo(5);
        assertThat(x.refused()).isZero();
    }

    @Test
    void newcomersLeaveAHeldThreadItsRoomInTheNextWindow() {
        publish(guard, TWEET, 14);
        clock.set(guard.reserve(nCopies(5, THREAD)).getLeft().retryAt());

        assertThat(publish(guard, TWEET, 17)).isEqualTo(12);
        assertThat(guard.reserve(nCopies(5, THREAD)).isRight()).isTrue();
        assertThat(publish(guard, THREAD, 5)).isEqualTo(5);
    }

    @Test
    void heldThreadsGoWholeInOrderAndAtTheirFirstTurn() {
        publish(guard, TWEET, 14);
        List<Call> threads = List.of("1", "2", "3", "4", "5", "6", "7").stream()
                .map(TWEET::job)
                .toList();
        List<Block> turns = threads.stream()
                .map(thread -> guard.reserve(nCopies(5, thread)).getLeft())
                .toList();

        assertThat(turns).extracting(Block::retryAt).isSorted();
        for (int i = 0; i < threads.size(); i++) {
            clock.set(turns.get(i).retryAt());
            assertThat(guard.reserve(nCopies(5, threads.get(i))).isRight())
                    .as("thread %s", i)
                    .isTrue();
            assertThat(publish(guard, threads.get(i), 5)).isEqualTo(5);
        }
        assertThat(x.refused()).isZero();
    }

    @Test
    void aCallThatWasNeverSentGivesItsPlaceBackToItsJob() {
        publish(guard, TWEET, 10);

        try (Reservation room = guard.reserve(nCopies(5, THREAD)).get()) {
            for (int tweet = 0; tweet < 5; tweet++) {
                assertThatThrownBy(() -> guard.attempt(THREAD, () -> {
                            throw new ConnectException("Connection refused");
                        }))
                        .isInstanceOf(ConnectException.class);
                assertThat(publish(guard, TWEET, 9)).isEqualTo(tweet == 0 ? 2 : 0);
                assertThat(publish(guard, THREAD, 1)).isOne();
            }
        }
        assertThat(x.refused()).isZero();
    }

    @Test
    void aCallThatWasNeverSentDoesNotReviveAClosedReservation() {
        publish(guard, TWEET, 10);
        Reservation room = guard.reserve(nCopies(1, THREAD)).get();

        assertThatThrownBy(() -> guard.attempt(THREAD, () -> {
                    room.close();
                    throw new ConnectException("Connection refused");
                }))
                .isInstanceOf(ConnectException.class);

        assertThat(publish(guard, TWEET, 9)).isEqualTo(7);
    }

    @Test
    void othersCannotTakeWhatIsReservedAndGetWhatIsGivenBack() {
        publish(guard, TWEET, 10);

        try (Reservation room = guard.reserve(nCopies(5, THREAD)).get()) {
            assertThat(publish(guard, TWEET, 9)).isEqualTo(2);
            assertThat(publish(guard, THREAD, 2)).isEqualTo(2);
            assertThat(publish(guard, TWEET, 9)).isZero();
        }

        assertThat(publish(guard, TWEET, 9)).isEqualTo(3);
    }

    @Test
    void aJobThatIsKeptOutByAReservationComesBackWhenThatHasEndedAndNotTomorrow() {
        publish(guard, TWEET, 12);
        Reservation room = guard.reserve(nCopies(5, THREAD)).get();
        Block block = refuse(guard, TWEET.job("single"), OK);
        room.close();

        clock.set(block.retryAt());

        assertThat(block.retryAt()).isBefore(START.plus(ofHours(1)));
        assertThat(publish(guard, TWEET.job("single"), 1)).isOne();
    }

    @Test
    void aReservationThatIsNeverClosedLapses() {
        publish(guard, TWEET, 12);
        guard.reserve(nCopies(5, THREAD));

        advance(15 * 60);

        assertThat(publish(guard, TWEET, 9)).isEqualTo(5);
    }

    @Test
    void reservingAgainReplacesAJobsRoomAndTakesNobodyElses() {
        publish(guard, TWEET, 9);
        guard.reserve(nCopies(5, TWEET.job("other")));
        guard.reserve(nCopies(2, THREAD));

        assertThat(guard.reserve(nCopies(3, THREAD)).isRight()).isTrue();
        assertThat(guard.reserve(nCopies(4, THREAD)).isLeft()).isTrue();
    }

    @Test
    void aJobThatSendsMoreThanItReservedTakesNobodyElsesRoom() {
        publish(guard, TWEET, 10);
        guard.reserve(nCopies(5, TWEET.job("other")));
        guard.reserve(nCopies(2, THREAD));

        assertThat(publish(guard, THREAD, 9)).isEqualTo(2);
    }

    @Test
    void acrossRoutesAndBudgetsItIsAllOrNone() {
        Guard limited = guard(Platforms.X)
                .budget(Budget.daily("uploads", 3, UTC)
                        .per(Bucket.group("uploads", "POST /2/media/upload").appWide()))
                .build();
        Call upload = UPLOAD.job("thread");
        publish(limited, TWEET, 15);
        publish(limited, UPLOAD.account("b"), 1);

        assertThat(limited.reserve(List.of(upload, upload, upload, THREAD))
                        .getLeft()
                        .rule())
                .isEqualTo("budget.uploads");
        assertThat(limited.reserve(List.of(upload, THREAD, THREAD, THREAD))
                        .getLeft()
                        .rule())
                .isEqualTo("budget.user-day");
        assertThat(limited.reserve(List.of(upload, upload, THREAD, THREAD)).isRight())
                .isTrue();
        assertThat(publish(limited, UPLOAD.account("b"), 9) + publish(limited, TWEET, 9))
                .isZero();
        assertThat(publish(limited, upload, 2) + publish(limited, THREAD, 2)).isEqualTo(4);
    }

    @Test
    void aShortWaitMidwayDoesNotCostAJobItsRoom() {
        Guard spaced = guard(Platforms.X)
                .budget(Budget.sliding("pace", 1, ofSeconds(5)).per(Bucket.EVERYTHING.appWide()))
                .build();
        for (int i = 0; i < 12; i++) {
            publish(spaced, TWEET, 1);
            advance(6);
        }
        spaced.reserve(nCopies(5, THREAD)).get();

        for (int published = publish(spaced, THREAD, 5); published < 5; published += publish(spaced, THREAD, 1)) {
            advance(6);
            assertThat(publish(spaced, TWEET, 1)).isZero();
        }

        assertThat(x.accepted()).isEqualTo(17);
    }

    @Test
    void aJobThatWasPutOffForAMomentDoesNotStopOneThatIsUnderWay() {
        publish(guard, TWEET, 12);
        guard.reserve(nCopies(5, THREAD)).get();
        guard.hold(Scope.account("a"), START.plusSeconds(1));
        refuse(guard, TWEET.job("single"), OK);
        refuse(guard, THREAD, OK);

        advance(2);

        assertThat(publish(guard, TWEET, 9)).isZero();
        assertThat(publish(guard, THREAD, 5)).isEqualTo(5);
    }

    @Test
    void aThreadLongerThanTheLimitStartsWithAWholeWindow() {
        publish(guard, TWEET, 1);

        clock.set(guard.reserve(nCopies(20, THREAD)).getLeft().retryAt());

        assertThat(clock.instant()).isBefore(START.plus(ofHours(25)));
        assertThat(guard.reserve(nCopies(20, THREAD)).isRight()).isTrue();
        assertThat(publish(guard, THREAD, 20)).isEqualTo(17);
    }

    @Test
    void anotherInstanceHonoursAReservationAndSpendsFromIt() {
        ManualRows rows = new ManualRows();
        try (Store first = rows.store();
                Store second = rows.otherLink().store()) {
            Guard one = guard(Platforms.X).store(first).build();
            Guard two = guard(Platforms.X).store(second).build();
            publish(one, TWEET, 10);

            Reservation room = one.reserve(nCopies(5, THREAD)).get();

            assertThat(two.reserve(nCopies(3, TWEET.job("other"))).isLeft()).isTrue();
            assertThat(one.cancel("other")).isTrue();
            assertThat(publish(two, TWEET, 9)).isEqualTo(2);
            assertThat(publish(two, THREAD, 2) + publish(one, THREAD, 2)).isEqualTo(4);
            room.close();
            assertThat(publish(two, TWEET, 9)).isOne();
            assertThat(x.refused()).isZero();
        }
    }

    @Test
    void aTenantWithABacklogCannotTakeWhatAnotherHasReserved() {
        Guard capped = guard(Platforms.X)
                .budget(Budget.daily("app", 20, UTC).per(Bucket.EVERYTHING.appWide()))
                .build();
        Call thread = THREAD.tenant("small");
        capped.reserve(nCopies(5, thread)).get();

        assertThat(publish(capped, TWEET.account("b").tenant("large"), 17)).isBetween(1, 15);
        for (int i = 0; i < 10; i++) {
            publish(capped, TWEET.account("c").tenant("other" + i), 1);
        }

        assertThat(publish(capped, thread, 5)).isEqualTo(5);
        assertThat(x.accepted()).isEqualTo(20);
    }

    @Test
    void theCallsMustNameOneJob() {
        assertThatIllegalArgumentException().isThrownBy(() -> guard.reserve(List.of()));
        assertThatIllegalArgumentException().isThrownBy(() -> guard.reserve(List.of(TWEET)));
        assertThatIllegalArgumentException().isThrownBy(() -> guard.reserve(List.of(THREAD, TWEET.job("other"))));
    }
}
