package dev.respite;

import static dev.respite.Heap.liveBytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.limit.Block;
import dev.respite.limit.WaitingLine;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class MemoryTest {
    private static final int ACCOUNTS = 1_000_000;
    private static final int JOBS = 1_000_000;
    private static final int BLOCKED = 200_000;

    @Test
    @Timeout(300)
    void aMillionAccountsPassThroughA256MbHeapAndTheMemoryReturns() throws Exception {
        long[] figures = figuresOf("accounts");

        assertThat(figures[0]).as("bytes left by a million healthy accounts").isLessThan(1_000_000);
        assertThat(figures[1]).as("blocks still live").isEqualTo(BLOCKED);
        assertThat(figures[2] / BLOCKED).as("bytes a live block").isLessThanOrEqualTo(400);
        assertThat(figures[3])
                .as("bytes left once all have ended, which is the emptied table")
                .isLessThan(6_000_000);
    }

    @Test
    @Timeout(300)
    void aMillionTurnsFitInA256MbHeap() throws Exception {
        long[] figures = figuresOf("turns");

        assertThat(figures[0]).as("jobs in the line").isEqualTo(JOBS);
        assertThat(figures[1] / JOBS).as("bytes a turn").isLessThanOrEqualTo(200);
        assertThat(figures[2]).as("jobs in the line after a block").isEqualTo(JOBS);
        assertThat(figures[3] / JOBS).as("bytes a turn that has moved").isLessThanOrEqualTo(200);
    }

    private static long[] figuresOf(String work) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process child = new ProcessBuilder(
                        java,
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:MarkSweepDeadRatio=0", // Or it leaves up to 5% of the heap dead, to save moving the rest.
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        work)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8).strip();

        assertThat(child.waitFor()).as(output).isZero();
        return Stream.of(output.split(" ")).mapToLong(Long::parseLong).toArray();
    }

    static final class Child extends Scenario {
        public static void main(String[] arguments) throws InterruptedException {
            if (arguments[0].equals("turns")) {
                new Child().bookTurns();
            } else {
                new Child().blockAccounts();
            }
        }

        private void bookTurns() {
            Guard guard = guard(Platforms.HTTP)
                    .budget(Budget.sliding("calls", 100_000, Duration.ofHours(1)))
                    .build();
            countAdmitted(guard, ITEMS, 100_000);
            long empty = liveBytes();
            String booked = askForEachTurn(guard, empty);
            guard.hold(Scope.account("a"), START.plus(Duration.ofDays(1)));
            System.out.println(booked + " " + askForEachTurn(guard, empty));
        }

        /** Returns the length of the line, and the bytes that it takes. */
        private String askForEachTurn(Guard guard, long emptyHeap) {
            // The last one is past the line's bound. It must be held all the same, and take no place.
            for (int i = 0; i <= JOBS; i++) {
                refuse(guard, Call.of("POST", ITEMS.uri()).account("a").job("post-" + i), OK);
            }
            long bytes = liveBytes() - emptyHeap;
            return guard.lines().stream().mapToLong(WaitingLine::length).max().orElseThrow() + " " + bytes;
        }

        private void blockAccounts() throws InterruptedException {
            CountDownLatch ended = new CountDownLatch(ACCOUNTS);
            Guard guard = guard(Platforms.X)
                    .listener(new GuardListener() {
                        @Override
                        public void onBlockEnded(Block block) {
                            ended.countDown();
                        }
                    })
                    .build();
            goes(guard, TWEET);
            long empty = liveBytes();
            for (int i = 0; i < ACCOUNTS; i++) {
                goes(guard, TWEET.account(id(i)));
            }
            long healthy = liveBytes() - empty;
            long live = 0;
            for (int i = 0; i < ACCOUNTS; i++) {
                if (i == BLOCKED) {
                    live = liveBytes() - empty;
                }
                if (i > 0 && i % BLOCKED == 0) {
                    advance(900);
                }
                refuse(guard, Call.of("POST", TWEET.uri()).account(id(i)), retryAfter(900));
            }
            long held = IntStream.range(0, ACCOUNTS)
                    .filter(i -> guard.check(TWEET.account(id(i))).isPresent())
                    .count();
            advance(900);
            ended.await();
            System.out.println(healthy + " " + held + " " + live + " " + (liveBytes() - empty) + " "
                    + guard.blocks().size());
        }

        /** As long as X's ids. */
        private static String id(int number) {
            return Long.toString(1_700_000_000_000_000_000L + number);
        }
    }
}
