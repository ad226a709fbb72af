package dev.respite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.platform.Platforms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A type that may hide a refusal is named in the log once, and told to the listeners each time. */
class UnreadTypesTest extends Scenario {
    private final List<Class<?>> unread = new ArrayList<>();
    private final Guard guard = guard(Platforms.X)
            .listener(new GuardListener() {
                @Override
                public void onUnread(Class<?> type) {
                    unread.add(type);
                }
            })
            .build();

    @AutoClose
    private final Log log = new Log();

    record ChatPostResponse(boolean ok) {}

    record Answered(int statusCode) {}

    record StatelessResponse() {}

    record Post(String status) {}

    @SuppressWarnings("serial")
    static final class SdkException extends Exception {
        SdkException() {
            super("token=CANARY");
        }
    }

    @SuppressWarnings("serial")
    static final class WrappedException extends Exception {}

    @SuppressWarnings("serial")
    static final class StatusException extends IOException {
        public int getStatusCode() {
            return 429;
        }
    }

    private void run(Object outcome) {
        var _ = catchThrowable(() -> guard.execute(TWEET, () -> {
            if (outcome instanceof Exception failure) {
                throw failure;
            }
            return outcome;
        }));
    }

    static Stream<Object> suspects() {
        return Stream.of(new ChatPostResponse(false), new Answered(429), new SdkException(), new StatusException());
    }

    @ParameterizedTest
    @MethodSource("suspects")
    void aClientsTypeIsNamedOnceWithTheRemedy(Object outcome) {
        run(outcome);
        run(outcome);

        assertThat(log.lines())
                .singleElement()
                .asString()
                .contains(outcome.getClass().getName(), "ReplyReader")
                .doesNotContain("CANARY");
        assertThat(unread).containsExactly(outcome.getClass(), outcome.getClass());
    }

    @Test
    void theCauseOfAWrapperIsNamed() {
        run(new CompletionException(new WrappedException()));

        assertThat(log.lines()).singleElement().asString().contains("WrappedException");
    }

    static Stream<Object> others() {
        return Stream.of(
                "id",
                Map.of("status", 1),
                new Post("PUBLISHED"),
                OK,
                new IOException(),
                new UncheckedIOException(new IOException()),
                new StatusException().initCause(new IOException()),
                new TimeoutException());
    }

    @ParameterizedTest
    @MethodSource("others")
    void usersValuesAndFailuresWithNoReplyStayQuiet(Object outcome) {
        run(outcome);

        assertThat(log.lines()).isEmpty();
        assertThat(unread).isEmpty();
    }

    @Test
    void theStatelessPartsWarnToo() {
        assertThat(Respite.of(Platforms.X).retryPredicate().test(new StatelessResponse()))
                .isFalse();

        assertThat(log.lines()).singleElement().asString().contains("StatelessResponse");
    }
}
