package dev.respite.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.respite.internal.parse.Tokens;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallTest {
    private static final Call CALL = Call.of("POST", "https://api.x.com/2/tweets");
    private static final String ACCOUNT = "token:" + Tokens.digest("a+b/c");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Bearer a+b/c",
                " bearer   a+b/c ",
                "Bot a+b/c",
                "OAuth a+b/c",
                "a+b/c",
                "OAuth oauth_consumer_key=\"k\", oauth_nonce=\"1\", oauth_token=\"a%2Bb%2Fc\", oauth_signature=\"s\"",
                "oauth oauth_token=\"a%2Bb%2Fc\",oauth_nonce=\"2\""
            })
    void everySpellingOfATokenIsOneAccount(String authorization) {
        assertThat(CALL.accountFromToken(authorization).account())
                .isEqualTo(ACCOUNT)
                .matches("token:[0-9a-f]{24}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"access_token=a%2Bb%2Fc", "x=1&access_token=a+b/c&y=2", "oauth_token=a%2Bb/c"})
    void soIsATokenInTheQuery(String query) {
        assertThat(Call.of("GET", "https://a.example/me?" + query)
                        .accountFromToken(" ")
                        .account())
                .isEqualTo(ACCOUNT);
    }

    @Test
    void soIsATokenInTikToksHeaderOrInABody() {
        String multipart = "--b\r\nContent-Disposition: form-data; name=\"access_token\"\r\n\r\na+b/c\r\n--b--\r\n";
        Call slack = Call.of("POST", "https://slack.com/api/chat.postMessage");

        assertThat(List.of(
                        CALL.accountFromHeaders(Map.of("Access-Token", "a+b/c")::get),
                        withBody(CALL, "application/x-www-form-urlencoded", "x=1&access_token=a%2Bb%2Fc"),
                        withBody(CALL, "multipart/form-data; boundary=\"b\"", multipart),
                        withBody(slack, null, "token=a%2Bb%2Fc")))
                .extracting(call -> call.account())
                .containsOnly(ACCOUNT);
        assertThat(withBody(CALL, null, "token=cursor").account()).isEmpty();
        assertThat(withBody(CALL, "text/plain", "access_token=a").account()).isEmpty();
    }

    private static Call withBody(Call call, String type, String body) {
        return call.content(type, body.getBytes(UTF_8)).accountFromHeaders(name -> null);
    }

    @Test
    void aRefreshedBlueskyTokenIsTheSameAccount() {
        assertThat(blueskyAccount("{\"sub\":\"did:plc:a\",\"iat\":1}"))
                .isEqualTo(blueskyAccount("{\"iat\":2,\"sub\":\"did:plc:a\"}"))
                .isNotEqualTo(blueskyAccount("{\"sub\":\"did:plc:b\",\"iat\":1}"));
    }

    private static String blueskyAccount(String claims) {
        String payload = Base64.getUrlEncoder().withoutPadding().encodeToString(claims.getBytes(UTF_8));
        return Call.of("POST", "https://bsky.social/xrpc/com.atproto.repo.createRecord")
                .accountFromToken("Bearer e30." + payload + ".signature")
                .account();
    }

    @ParameterizedTest
    @ValueSource(strings = {"fields=insights{spend}", "q=a b|c^d", "filtering=[{\"field\":\"x\"}]", "off=50%", "a=<é>"})
    void aUrlNeedsNoEscaping(String query) {
        URI uri =
                Call.of("GET", "https://graph.facebook.com/{id}/a[0]?" + query).uri();

        assertThat(uri).hasHost("graph.facebook.com").hasPath("/{id}/a[0]").hasQuery(query);
    }

    @Test
    void aNamedAccountWinsAndNoTokenLeavesNone() {
        assertThat(CALL.account("42").accountFromToken("Bearer t").account()).isEqualTo("42");
        assertThat(CALL.accountFromToken("OAuth oauth_consumer_key=\"k\", oauth_nonce=\"1\"")
                        .account())
                .isEmpty();
        assertThat(Call.of("GET", "https://a.example/?my_access_token=t")
                        .accountFromToken(null)
                        .account())
                .isEmpty();
        assertThat(CALL.accountFromToken("OAuth oauth_token=\"%zz\"").account()).startsWith("token:");
    }

    @Test
    void itIsAValueWhateverTheMethodsSpelling() {
        Call full = CALL.account("a").cost(2).background().oneShot();

        assertThat(Call.of(" post\n", " https://api.x.com/2/tweets ")
                        .oneShot()
                        .background()
                        .cost(2)
                        .account("a"))
                .isEqualTo(full)
                .hasSameHashCodeAs(full);
        assertThat(List.of(
                        CALL.account("a"),
                        CALL.cost(0),
                        CALL.target("t"),
                        CALL.content(null, new byte[1]),
                        CALL.background(),
                        CALL.oneShot(),
                        Call.of("PUT", CALL.uri()),
                        Call.of("POST", "/a")))
                .doesNotContain(CALL);
        assertThat(Call.of("head", CALL.uri()).isRead()).isTrue();
        assertThat(full).hasToString("POST api.x.com");
    }

    @Test
    void badInputNamesItsCause() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Call.of("GET /items", CALL.uri()))
                .withMessageContaining("method");
        assertThatIllegalArgumentException().isThrownBy(() -> CALL.account(" ")).withMessageContaining("blank");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CALL.account("a".repeat(513)))
                .withMessageContaining("512");
        assertThatIllegalArgumentException().isThrownBy(() -> CALL.cost(-1)).withMessageContaining("negative");
        assertThat(CALL.account("a".repeat(512)).account()).hasSize(512);
    }
}
