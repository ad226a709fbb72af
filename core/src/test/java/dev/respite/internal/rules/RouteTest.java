package dev.respite.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.respite.http.Call;
import dev.respite.platform.Platforms;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteTest {
    private static String name(String platform, String url) {
        return Rulebook.stateless(Platforms.named(platform))
                .route(Call.of("GET", url))
                .name();
    }

    @ParameterizedTest
    @CsvSource({
        "x, https://api.x.com/2/users/12/tweets/?max=5#top, GET /2/users/:id/tweets",
        "x, https://api.twitter.com/1.1/statuses/destroy/20.json, GET /1.1/statuses/destroy/:id",
        "x, https://api.x.com/2/spaces/1DXxyRYNejbKM, GET /2/spaces/:id",
        "linkedin, https://api.linkedin.com/v2/people/(id:abc), GET /v2/people/:id",
        "linkedin, https://api.linkedin.com/rest/images/urn:li:image:abc, GET /rest/images/:id",
        "youtube, https://www.googleapis.com/youtube/v3/i18nRegions, GET /youtube/v3/i18nRegions",
        "meta, https://graph.facebook.com/v21.0/12_34/likes/5, GET /12_:id/likes/:id",
        "reddit, https://oauth.reddit.com/r/java/comments/abc/title, GET /r/:name/comments/:id/:title",
        "http, HTTPS://API.Example.com:443//items/, api.example.com GET /items",
        "http, http://user@my_host:81, my_host:81 GET /",
        "http, https://a.example/1234/hook/xKQpLmZZr, a.example GET /:id/hook/:id",
        "http, /oauth2/token, GET /oauth2/token",
        "http, mailto:a@b.example, GET /"
    })
    void idsMakeNoNewRoute(String platform, String url, String expected) {
        assertThat(name(platform, url)).isEqualTo(expected);
    }

    @Test
    void secretsInAPathKeepTenantsApartByDigest() {
        assertThat(name("telegram", "https://api.telegram.org/bot1:A/sendMessage"))
                .matches("GET /#[0-9a-f]{24}/sendMessage")
                .isNotEqualTo(name("telegram", "https://api.telegram.org/bot2:A/sendMessage"));
        assertThat(name("slack", "https://hooks.slack.com/services/T/B/one"))
                .matches("GET /services/#[0-9a-f]{24}")
                .isNotEqualTo(name("slack", "https://hooks.slack.com/services/T/B/two"));
    }

    @Test
    void aNameHasABoundedLength() {
        assertThat(name("x", "https://api.x.com" + "/ab".repeat(5000))).hasSize(4 + 16 * 3);
        assertThat(name("x", "https://api.x.com/" + "a".repeat(65))).isEqualTo("GET /:id");
    }

    @ParameterizedTest
    @CsvSource({
        "https://API.X.COM/2/tweets, x",
        "https://api.x.com.example.org/2/tweets, http",
        "https://example.org/api.x.com, http",
        "https://www.googleapis.com/drive/v3/files, http",
        "https://www.googleapis.com/youtubeAnalytics/v1, http",
        "https://ptb.discord.com/api, discord",
        "https://notdiscord.com/api/v10, http",
        "https://pds.example:2583/xrpc/a.b, bluesky",
        "urn:a, http"
    })
    void platformsAreToldByTheirOwnUrlsOnly(String url, String platform) {
        assertThat(Platforms.of(URI.create(url))).hasToString(platform);
    }

    @Test
    void platformsAreNamedInAnySpelling() {
        assertThat(Platforms.named(" Linked-In\n")).isSameAs(Platforms.LINKEDIN);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Platforms.named("myspace"))
                .withMessageStartingWith("Unknown platform 'myspace'. Valid values: http, x, meta");
    }
}
