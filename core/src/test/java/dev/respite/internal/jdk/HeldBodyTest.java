package dev.respite.internal.jdk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.spi.BodyStart;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Flow.Subscriber;
import java.util.concurrent.Flow.Subscription;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The demand and the order of signals, which a real client shows only by chance. */
class HeldBodyTest {
    private boolean enough;
    private final HeldBody body = new HeldBody(new BodyStart(4, start -> enough));
    private final List<String> asked = new ArrayList<>();
    private final User user = new User();

    @BeforeEach
    void connect() {
        body.begin();
        body.onSubscribe(new Subscription() {
            @Override
            public void request(long count) {
                asked.add("" + count);
            }

            @Override
            public void cancel() {
                asked.add("cancel");
            }
        });
    }

    private void arrive(String text) {
        body.onNext(List.of(ByteBuffer.wrap(text.getBytes(ISO_8859_1))));
    }

    private void handOver() {
        var _ = body.handTo(BodySubscribers.fromSubscriber(user));
    }

    @Test
    void itAsksForOnePartAtATimeUntilItHasTheStart() {
        arrive("abc");
        assertThat(body.start().ready(Duration.ofMinutes(1))).isNotDone();

        arrive("d");
        assertThat(body.start().ready(Duration.ofMinutes(1))).isCompleted();
        assertThat(asked).containsExactly("1", "1");
    }

    @Test
    void itPausesSoonerIfTheRulesHaveSeenEnough() {
        enough = true;

        arrive("a");

        assertThat(body.start().ready(Duration.ofMinutes(1))).isCompleted();
    }

    @Test
    void readingTheStartTakesNothingFromTheUser() throws IOException {
        arrive("\0é");
        arrive("cd");

        InputStream start = body.open();
        assertThat(start.read()).isZero();
        assertThat(start.read()).isEqualTo('é');
        assertThat(start.readAllBytes()).asString(ISO_8859_1).isEqualTo("cd");
        assertThat(start.read()).isEqualTo(-1);

        handOver();
        user.subscription.request(1);
        assertThat(user.heard).containsExactly("\0é", "cd");
    }

    @Test
    void theStartUsesUpOneOfTheUsersRequests() {
        arrive("abcd");
        handOver();
        asked.clear();

        user.subscription.request(3);
        user.subscription.request(5);
        arrive("e");
        user.subscription.cancel();

        assertThat(asked).containsExactly("2", "5", "cancel");
        assertThat(user.heard).containsExactly("abcd", "e");
    }

    @Test
    void aFailureWaitsUntilTheUserHasTheStart() {
        arrive("abcd");
        body.onError(new IOException("reset"));
        handOver();

        user.subscription.request(0);
        assertThat(user.heard).isEmpty();

        user.subscription.request(1);
        assertThat(user.heard).containsExactly("abcd", "reset");
    }

    @Test
    void anEmptyBodyEndsWithoutBeingAskedFor() {
        body.onComplete();

        handOver();

        assertThat(user.heard).containsExactly("end");
    }

    @Test
    void afterAStallThePartInFlightWaitsForItsOwnRequestAndTheEndWaitsForIt() {
        arrive("ab");
        body.start().ready(Duration.ZERO).join();
        handOver();
        asked.clear();
        arrive("cd");
        body.onComplete();

        user.subscription.request(1);
        assertThat(user.heard).containsExactly("ab");

        user.subscription.request(1);
        assertThat(user.heard).containsExactly("ab", "cd", "end");
        assertThat(asked).isEmpty();
    }

    private static final class User implements Subscriber<List<ByteBuffer>> {
        final List<String> heard = new ArrayList<>();
        Subscription subscription;

        @Override
        public void onSubscribe(Subscription subscription) {
            this.subscription = subscription;
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            buffers.forEach(buffer -> heard.add(ISO_8859_1.decode(buffer).toString()));
        }

        @Override
        public void onError(Throwable failure) {
            heard.add(failure.getMessage());
        }

        @Override
        public void onComplete() {
            heard.add("end");
        }
    }
}
