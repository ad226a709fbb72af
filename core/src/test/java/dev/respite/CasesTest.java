package dev.respite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Reply;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import dev.respite.limit.Block;
import dev.respite.platform.Kind;
import dev.respite.platform.Platforms;
import io.github.resilience4j.core.functions.Either;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class CasesTest {
    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.respite.Case#all")
    void throughGuard(Case c) {
        Guard guard =
                Guard.builder(c.platform()).clock(Clock.fixed(c.now(), UTC)).build();

        var result = guard.attempt(c.call(), c::reply);

        assertThat(result.isLeft()).isEqualTo(c.expect().get("refused").asBoolean());
        result.peekLeft(block -> assertMatches(c, block.kind(), block.until()));
        for (var call : c.calls("blocks")) {
            Optional<Block> block = guard.check(call);
            assertThat(block).as("%s for %s", call.uri(), call.account()).isPresent();
            assertMatches(c, block.get().kind(), block.get().until());
        }
        for (var call : c.calls("spares")) {
            assertThat(guard.check(call))
                    .as("%s for %s", call.uri(), call.account())
                    .isEmpty();
        }
        if (!c.showsLimit()) {
            assertThat(guard.blocks()).isEmpty();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.respite.Case#all")
    void throughTheStatelessParts(Case c) {
        Respite respite = Respite.of(c.platform()).withClock(Clock.fixed(c.now(), UTC));
        Reply reply =
                Reply.ofBytes(c.status(), c.headers(), c.body().getBytes(UTF_8)).to(c.call());
        Verdict verdict =
                Rulebook.stateless(c.platform()).read(c.call(), reply, c.now().toEpochMilli());

        assertThat(verdict.refused()).isEqualTo(c.expect().get("refused").asBoolean());
        assertThat(verdict.governing().isPresent()).isEqualTo(c.showsLimit());
        Limit limit = verdict.governing().orElse(null);
        long wait = respite.intervalBiFunction().apply(1, Either.right(reply));
        boolean brief = limit != null
                && limit.kind() == Kind.WAIT
                && wait <= Duration.ofMinutes(16).toMillis();
        assertThat(respite.retryPredicate().test(reply)).isEqualTo(brief && verdict.refused());
        assertThat(respite.stopPredicate().test(reply)).isEqualTo(limit != null && limit.blocksScope() && !brief);
        if (c.toString().equals("linkedin-bare-429")) {
            // The early probe needs a memory.
            assertThat(Duration.ofMillis(wait)).hasHours(9);
        } else if (limit != null) {
            assertMatches(c, limit.kind(), c.now().plusMillis(wait));
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.respite.Case#all")
    void theUrlTellsThePlatform(Case c) {
        boolean website = c.call().uri().getHost().equals("www.linkedin.com");

        assertThat(Platforms.of(c.call().uri())).isSameAs(website ? Platforms.HTTP : c.platform());
    }

    private static void assertMatches(Case c, Kind kind, Instant until) {
        JsonNode bounds = c.expect().get("wait_s");
        if (bounds != null) {
            assertThat(Duration.between(c.now(), until).toMillis() / 1000.0)
                    .isBetween(bounds.get(0).asDouble(), bounds.get(1).asDouble());
        }
        if (c.expect().has("kind")) {
            assertThat(kind.name().toLowerCase(Locale.ROOT))
                    .isEqualTo(c.expect().get("kind").asString());
        }
    }
}
