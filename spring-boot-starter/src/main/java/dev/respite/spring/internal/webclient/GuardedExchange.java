package dev.respite.spring.internal.webclient;

import static java.util.Objects.requireNonNull;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.spi.BodyStart;
import dev.respite.spring.internal.clients.Redirects;
import dev.respite.spring.internal.clients.SpringReplyReader;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.function.client.ClientResponse;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/**
 * One subscription to one guarded request.
 *
 * <p>A cancel can come after the response has gone downstream, as when a timeout fires during an asynchronous filter.
 * Spring's connector frees the connection if that cancel reaches it, but a future that is complete passes none on. So
 * each attempt leaves here what must hear of it.
 */
final class GuardedExchange {
    private final Guard guard;
    private final Call call;
    private final Mono<ClientResponse> exchange;
    private final Clock clock;

    /** Once disposed, it disposes of whatever is added later, so a cancel may also come first. */
    private final Disposable.Composite onAbandon = Disposables.composite();

    private volatile @Nullable ClientResponse latest;

    /** {@code exchange} sends the request once for each subscription. */
    GuardedExchange(Guard guard, Call call, Mono<ClientResponse> exchange, Clock clock) {
        this.guard = guard;
        this.call = call;
        this.exchange = exchange;
        this.clock = clock;
    }

    /** Runs as a part of the guarded lambda, if any, that this {@link Guard#context()} was taken in. */
    Mono<ClientResponse> runIn(Executor lambda) {
        return Mono.deferContextual(context -> Mono.fromFuture(() -> start(lambda, context))
                        .doOnNext(reply -> CancelRelay.register(context, onAbandon)))
                .doOnDiscard(Reply.class, Reply::discard)
                .map(this::deliver)
                .doOnCancel(onAbandon::dispose)
                .doOnError(failure -> onAbandon.dispose());
    }

    private CompletableFuture<Reply> start(Executor lambda, ContextView context) {
        AtomicReference<CompletableFuture<Reply>> started = new AtomicReference<>();
        lambda.execute(
                () -> started.set(guard.executeAsync(call, () -> attempt(context), Schedulers.parallel()::schedule)));
        return requireNonNull(started.get());
    }

    private CompletableFuture<Reply> attempt(ContextView context) {
        CompletableFuture<Reply> reply = exchange.doOnSubscribe(connector -> onAbandon(connector::cancel))
                .flatMap(this::read)
                .contextWrite(context)
                .toFuture();
        onAbandon(() -> reply.cancel(true));
        return reply;
    }

    private void onAbandon(Disposable action) {
        if (!onAbandon.add(action)) {
            action.dispose();
        }
    }

    private Mono<Reply> read(ClientResponse response) {
        int status = response.statusCode().value();
        var headers = SpringReplyReader.toMap(response.headers().asHttpHeaders());
        var raw = response.body((message, context) -> message);
        BodyStart start = BodyStart.neededBy(guard.platform(), call, status);
        Mono<Reply> reply;
        if (start == null) {
            latest = response;
            reply = Mono.just(Reply.of(status, headers, "")
                    .closing(() -> response.releaseBody()
                            .timeout(Reply.patience(status, headers))
                            .onErrorComplete()
                            .subscribe()));
        } else {
            PeekingFlux body = new PeekingFlux(start);
            onAbandon(body::releaseIfUnread);
            latest = response.mutate().body(unread -> body.whole()).build();
            reply = body.peek(raw.getBody(), Reply.patience(status, headers))
                    .map(seen -> Reply.ofStream(status, headers, seen).closing(body::releaseIfUnread));
        }
        return reply.map(read -> Redirects.mark(read.to(call), call, raw));
    }

    private ClientResponse deliver(Reply reply) {
        ClientResponse response = requireNonNull(latest);
        return SpringReplyReader.needsMark(guard, call, reply, clock)
                ? response.mutate()
                        .header(SpringReplyReader.GUARDED, guard.platform().name())
                        .build()
                : response;
    }
}
