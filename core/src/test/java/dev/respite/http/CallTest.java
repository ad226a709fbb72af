package dev.respite.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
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
    void aNamedAccountWinsAndNoTokenLeavesNone() {
        assertThat(CALL.account("42").accountFromToken("Bearer t").account()).isEqualTo("42");
        assertThat(CALL.accountFromToken("OAuth oauth_consumer_key=\"k\", oauth_nonce=\"1\"")
                        .account())
                .isEmpty();
        assertThat(Call.of("GET", "https://a.example/?my_access_token=t")
                        .accountFromToken(null)
                        .account())
                .isEmpty();
        assertThat(CALL.accountFromToken("OAuth oauth_token=\"%zz\"").hasNamedAccount())
                .isFalse();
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
