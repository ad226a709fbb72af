package dev.respite.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.respite.http.Call;
import dev.respite.platform.Platform;
import dev.respite.platform.Signal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the line runs between a path's names, which make a route, and its ids, which do not. */
class SegmentsTest {
    private static String route(Platform platform, String path) {
        return Rulebook.stateless(platform)
                .route(Call.of("GET", "https://a.example" + path))
                .name();
    }

    private static String route(String path) {
        return route(Platform.builder("p").build(), path);
    }

    @ParameterizedTest
    @ValueSource(strings = {"az", "aAaZ", "a_b-c.d", "videos:batchGet", "@me", "v0", "v9", "0", "99", "21.0"})
    void wordsAndVersionsAreNames(String segment) {
        assertThat(route("/" + segment)).isEqualTo("GET /" + segment);
    }

    @ParameterizedTest
    @ValueSource(strings = {"aAZ", "urn:li:abc", "a~b", "@jack", "a0", "100", "21.00"})
    void anythingElseIsAnId(String segment) {
        assertThat(route("/" + segment)).isEqualTo("GET /:id");
    }

    @Test
    void aNameMayHave64Letters() {
        assertThat(route("/" + "a".repeat(64))).endsWith("a");
    }

    @Test
    void aPatternFitsOnlyPathsOfItsOwnLength() {
        Platform platform = Platform.builder("p").routes("/users/:name").build();

        assertThat(route(platform, "/users/jack")).isEqualTo("GET /users/:name");
        assertThat(route(platform, "/users/jack/likes")).isEqualTo("GET /users/jack/likes");
        assertThatIllegalArgumentException().isThrownBy(() -> Signal.route("**"));
    }
}
