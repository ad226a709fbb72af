package dev.respite.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.respite.Case;
import dev.respite.http.Call;
import dev.respite.platform.Platforms;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class BucketNamesTest {
    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            x | post /2/tweets/ | POST /2/tweets
            x | DELETE   /2/tweets/123 | DELETE /2/tweets/:id
            x | GET /2/tweets/{id}?a=b | GET /2/tweets/:id
            x | GET /2/tweets/:tweet_id | GET /2/tweets/:id
            x | get https://api.x.com/2/users/by/username/jack | GET /2/users/by/username/:username
            x | Writes | writes
            youtube | BATCH_STATS | batch-stats
            meta | GET /v21.0/12_34/likes | GET /12_:id/likes
            meta | 55 ADS_INSIGHTS | 55 ads_insights
            telegram | POST /t/sendMessage | POST /#e3b98a4da31a127d4bde6e43/sendMessage
            http | get HTTPS://A.example:443/items/7 | a.example GET /items/:id
            http | A.example:8080 get /items | a.example:8080 GET /items
            http | https://A.example/ | a.example
            """)
    void whatAnOperatorTypesBecomesTheRealName(String platform, String typed, String name) {
        assertThat(Rulebook.stateless(Platforms.named(platform)).bucketNamed(typed))
                .isEqualTo(name);
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource({
        "x, tweets",
        "x, /2/tweets",
        "x, POST",
        "x, ''",
        "x, POST /2/tweets now",
        "http, GET",
        "discord, POST /channels/:id/messages"
    })
    void whatWouldStopNothingIsRefusedWithTheValidForms(String platform, String typed) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Rulebook.stateless(Platforms.named(platform)).bucketNamed(typed))
                .withMessageContaining("Valid forms: *, <route>");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.respite.Case#all")
    void everyNameThatABlockCanShowPassesUnchanged(Case c) {
        Rulebook rulebook = new Rulebook(c.platform());
        List<String> names = new ArrayList<>(rulebook.route(c.call()).buckets());
        names.addAll(rulebook.route(c.call().target("-7")).buckets());
        rulebook.read(c.call(), c.reply(), c.now().toEpochMilli())
                .limits()
                .forEach(limit -> names.add(limit.scope().bucket()));

        assertThat(names).map(rulebook::bucketNamed).isEqualTo(names);
    }

    @Test
    void aHoldThatNamesNoHostIsForEveryHost() {
        Rulebook http = new Rulebook(Platforms.HTTP);

        assertThat(http.route(Call.of("GET", "https://a.example/items")).buckets())
                .contains(http.bucketNamed("get /items"));
    }
}
