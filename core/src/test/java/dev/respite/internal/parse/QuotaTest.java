package dev.respite.internal.parse;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.respite.Scenario;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class QuotaTest {
    static Stream<Arguments> shapes() {
        return Stream.of(
                shape(
                        new Quota(10, 0, 1, 1),
                        "RateLimit-Limit: 10, 10;w=1, 50;w=60",
                        "RateLimit-Remaining: 0",
                        "RateLimit-Reset: 1"),
                shape(
                        new Quota(100, 4, 9, 60),
                        "RateLimit-Limit: 100",
                        "RateLimit-Remaining: 4",
                        "RateLimit-Reset: 9",
                        "RateLimit-Policy: 5;w=1, 100;w=60"),
                shape(new Quota(NaN, NaN, 9, NaN), "RateLimit-Limit: ???", "RateLimit-Reset: 9"),
                shape(
                        new Quota(100, 0, 48, 60),
                        "RateLimit: limit=100, remaining=0, reset=48",
                        "RateLimit-Policy: 100;w=60"),
                shape(new Quota(100, 0, 48, NaN), "ratelimit: Limit=100,Remaining=0,Reset=48"),
                shape(
                        new Quota(100, 0, 30, 60),
                        "RateLimit: \"a\";r=0;t=30;pk=:cHsdsRa894==:",
                        "RateLimit-Policy: \"b\";q=1;w=1, \"a\";q=100;w=60;qu=\"requests\""),
                shape(new Quota(NaN, 5, NaN, NaN), "RateLimit: \"a\"; r=5"),
                shape(new Quota(100, 0, 1.5, 60), "RateLimit: a;a=0;w=1.5;c=2", "RateLimit-Policy: a;q=100;w=60"),
                shape(new Quota(NaN, NaN, 30, NaN), "RateLimit: \"a\";r=-1;t=30"),
                shape(
                        new Quota(NaN, 2, 3, NaN),
                        "RateLimit: \"unclosed;r=0",
                        "RateLimit-Remaining: 2",
                        "RateLimit-Reset: 3"));
    }

    private static Arguments shape(Quota expected, String... headers) {
        return arguments(Scenario.reply(200, "", headers).headers(), expected);
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void everyDraftsShapeIsRead(Map<String, String> headers, Quota expected) {
        assertThat(Quota.ietf(headers)).containsExactly(expected);
    }

    @Test
    void aPolicyIsNeverTakenForAnotherThatWasSeenBefore() {
        for (int i = 0; i < 1000; i++) {
            int window = i % 200 + 1;

            assertThat(Quota.prefixed(Map.of("x-ratelimit-remaining", "3", "x-ratelimit-policy", "9;w=" + window)))
                    .containsExactly(new Quota(9, 3, NaN, window));
        }
    }

    @Test
    void malformedFieldsAreIgnored() {
        assertThat(Quota.ietf(Map.of("ratelimit", ";;", "ratelimit-limit", "5")))
                .isEmpty();
        assertThat(Quota.ietf(Map.of("ratelimit", "\"a\";r=0;t=1, ".repeat(200) + "b")))
                .isEmpty();
    }
}
