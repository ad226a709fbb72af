package dev.respite.spring.internal.webclient;

import static java.util.Objects.requireNonNull;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Rulebook;
import dev.respite.platform.Platform;
import dev.respite.spring.internal.Guards;
import dev.respite.spring.internal.clients.Redirects;
import dev.respite.spring.internal.clients.RequestAttributes;
import dev.respite.spring.internal.clients.SpringReplyReader;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/** Guards a WebClient's requests. It holds no thread while it waits, and never blocks the event loop. */
public final class GuardFilter implements ExchangeFilterFunction {
    private static final String CONTEXT = GuardFilter.class.getName() + ".context";

    private final Guards guards;

    private GuardFilter(Guards guards) {
        this.guards = guards;
    }

    public static void install(WebClient.Builder builder, Guards guards) {
        builder.filters(filters -> filters.removeIf(GuardFilter.class::isInstance))
                .filter(new GuardFilter(guards))
                // Taken where the request is made, since a scheduler or an earlier filter may change the thread.
                .defaultRequest(request -> request.attribute(CONTEXT, Guard.context()));
    }

    /** Lets the guard see the token that any other filter adds. */
    public static void moveLast(WebClient.Builder builder) {
        builder.filters(filters -> filters.sort(Comparator.comparing(GuardFilter.class::isInstance)));
    }

    @Override
    public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
        return Mono.defer(() -> {
            Guard guard = guards.of(request.url(), request.attributes());
            return guard == null ? next.exchange(request) : new Exchange(guard, request, next).run();
        });
    }

    /** One subscription to one guarded request. */
    private final class Exchange {
        private final Guard guard;
        private final ClientRequest request;
        private final ExchangeFunction next;
        private final Call call;
        private final AtomicReference<ClientResponse> latest = new AtomicReference<>();

        Exchange(Guard guard, ClientRequest request, ExchangeFunction next) {
            this.guard = guard;
            this.request = request;
            this.next = next;
            Call bare = Call.of(request.method().name(), request.url());
            this.call = RequestAttributes.describe(
                    RepeatableBodies.includes(request.body()) ? bare : bare.oneShot(),
                    request.attributes(),
                    request.headers().getFirst(HttpHeaders.AUTHORIZATION));
        }

        Mono<ClientResponse> run() {
            return Mono.deferContextual(context -> Mono.fromFuture(() -> start(context)))
                    .doOnDiscard(Reply.class, Reply::discard)
                    .map(this::deliver);
        }

        private CompletableFuture<Reply> start(ContextView context) {
            AtomicReference<CompletableFuture<Reply>> started = new AtomicReference<>();
            Executor lambda = request.attributes().get(CONTEXT) instanceof Executor taken ? taken : Guard.context();
            lambda.execute(() -> started.set(guard.executeAsync(
                    call,
                    () -> next.exchange(request)
                            .flatMap(this::read)
                            .contextWrite(context)
                            .toFuture(),
                    Schedulers.parallel()::schedule)));
            return requireNonNull(started.get());
        }

        private Mono<Reply> read(ClientResponse response) {
            int status = response.statusCode().value();
            Platform platform = guard.platform();
            int limit = Rulebook.stateless(platform).bodyLimit(call, status);
            var headers = SpringReplyReader.toMap(response.headers().asHttpHeaders());
            var raw = response.body((message, context) -> message);
            Function<Reply, Reply> complete = reply -> Redirects.mark(reply.to(call), call, raw);
            if (limit == 0) {
                latest.set(response);
                return Mono.just(complete.apply(Reply.of(status, headers, "")
                        .closing(() -> response.releaseBody().onErrorComplete().subscribe())));
            }
            FetchedAhead body = new FetchedAhead(
                    limit, start -> Rulebook.stateless(platform).hasSeenEnough(call, status, start));
            latest.set(response.mutate().body(unread -> body.whole()).build());
            return body.start(raw.getBody())
                    .map(start ->
                            complete.apply(Reply.ofBytes(status, headers, start).closing(body::dispose)));
        }

        private ClientResponse deliver(Reply reply) {
            ClientResponse response = requireNonNull(latest.get());
            return SpringReplyReader.needsMark(guard, call, reply, guards.clock())
                    ? response.mutate()
                            .header(SpringReplyReader.GUARDED, guard.platform().name())
                            .build()
                    : response;
        }
    }
}
