package dev.respite.sdks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.Respite;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class EverySdkTest extends Scenario {
    private final Guard meta = guard(Platforms.META).build();
    private final Respite respite = Respite.of(Platforms.META).withClock(clock);

    private void assertSentOnce(Sdk sdk) {
        Throwable failure = catchThrowable(() -> meta.execute(call, () -> sdk.post(server)));
        assertThat(failure).isNotNull().isNotInstanceOf(BlockedException.class);
        assertThat(respite.retryPredicate().test(failure)).isFalse();
        assertThat(server.requests("POST")).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void aDroppedPostIsSentOnce(Sdk sdk) {
        script(Answer.drop());
        assertSentOnce(sdk);
    }

    @ParameterizedTest
    @EnumSource
    void aPostThatMayBeLiveIsSentOnce(Sdk sdk) {
        script(json(403, "{\"error\":{\"message\":\"restricted\",\"code\":4,\"error_subcode\":2207051}}"));
        assertSentOnce(sdk);
        assertThat(meta.blocks()).extracting(block -> block.rule()).containsExactly("meta.spam-verdict");
    }

    @ParameterizedTest
    @EnumSource
    void aPostRedirectedToALimitIsSentOnce(Sdk sdk) {
        script(seeOther(), tooMany(1));
        assertSentOnce(sdk);
    }

    @ParameterizedTest
    @EnumSource
    void aRefusalIsFoundThroughACauseChainAndSentAgain(Sdk sdk) {
        script(json(400, "{\"error\":{\"message\":\"too fast\",\"code\":130429}}"));
        Object result = meta.execute(call, () -> {
            try {
                return sdk.post(server);
            } catch (Exception e) {
                assertThat(respite.retryPredicate().test(new CompletionException(e)))
                        .isTrue();
                throw new IllegalStateException(new CompletionException(e));
            }
        });
        assertThat(result).isNotNull();
        assertThat(server.requests("POST")).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(names = "RESTFB", mode = EnumSource.Mode.EXCLUDE)
    void retryAfterIsObeyedToTheSecond(Sdk sdk) throws Exception {
        script(tooMany(900));
        assertThat(meta.attempt(call, () -> sdk.post(server)).getLeft().until()).isEqualTo(START.plusSeconds(900));
        assertThat(server.requests()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = "TWITTER4J", mode = EnumSource.Mode.EXCLUDE)
    void theReplyKnowsItsRequest(Sdk sdk) {
        script(json(400, "{\"error\":{\"message\":\"no\",\"code\":100}}"));
        var request = new SdkReader()
                .read(catchThrowable(() -> sdk.post(server)))
                .call()
                .orElseThrow();
        assertThat(request.method()).isEqualTo("POST");
        assertThat(request.uri().getPath()).matches("/v[\\d.]+/123/feed|/youtube/v3/playlists|/posts");
    }

    @ParameterizedTest
    @EnumSource
    void aTokenAppearsInNothingThatWeEmit(Sdk sdk) {
        Logger log = (Logger) LoggerFactory.getLogger("dev.respite");
        ListAppender<ILoggingEvent> lines = new ListAppender<>();
        lines.start();
        log.addAppender(lines);
        log.setLevel(Level.TRACE);
        List<Object> retried = new ArrayList<>();
        List<Object> opened = new ArrayList<>();
        RetryRegistry retries = RetryRegistry.ofDefaults();
        CircuitBreakerRegistry breakers = CircuitBreakerRegistry.ofDefaults();
        Guard guard = guard(Platforms.META)
                .name("app")
                .retryRegistry(retries)
                .circuitBreakerRegistry(breakers)
                .build();
        retries.retry("app").getEventPublisher().onEvent(retried::add);
        breakers.circuitBreaker("app").getEventPublisher().onEvent(opened::add);
        for (int code : new int[] {190, 130429, 4}) {
            script(json(400, "{\"error\":{\"message\":\"Token " + Sdk.TOKEN + "\",\"code\":" + code + "}}"));
        }
        try {
            assertThatThrownBy(() -> guard.execute(call, () -> sdk.post(server)))
                    .hasMessageContaining(Sdk.TOKEN);
            Throwable blocked = catchThrowable(() -> guard.execute(call, () -> sdk.post(server)));
            assertThat(blocked).isInstanceOf(BlockedException.class).hasNoCause();
            assertThat(List.of(retried, opened, lines.list, guard.blocks(), List.of(blocked)))
                    .allSatisfy(emitted ->
                            assertThat(emitted).isNotEmpty().asString().doesNotContain(Sdk.TOKEN));
            assertThat(lines.list).allMatch(line -> line.getThrowableProxy() == null);
        } finally {
            log.detachAppender(lines);
            log.setLevel(null);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "java.lang.String",
                "com.restfb.ApiResult",
                "com.google.api.client.http.HttpResponseException",
                "twitter4j.Twitter",
                "feign.Feign",
                "com.facebook.ads.sdk.APIResponse",
                "com.twitter.clientlib.ApiResponse",
                "com.pengrad.telegrambot.TelegramException",
                "org.telegram.telegrambots.meta.api.objects.ResponseParameters",
                "jakarta.ws.rs.core.Response"
            })
    void theServiceLoadsWithNoSdkOrOnlyOne(String member) throws Exception {
        URL[] path = Stream.of(SdkReader.class, Reply.class, Class.forName(member))
                .map(type -> type.getProtectionDomain().getCodeSource())
                .flatMap(Stream::ofNullable)
                .map(source -> source.getLocation())
                .toArray(URL[]::new);
        try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Class<?> service = loader.loadClass(ReplyReader.class.getName());
            Object reader = ServiceLoader.load(service, loader).findFirst().orElseThrow();
            assertThat(service.getMethod("read", Object.class).invoke(reader, new IllegalStateException()))
                    .isNull();
        }
    }
}
