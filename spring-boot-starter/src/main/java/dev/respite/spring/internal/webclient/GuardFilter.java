package dev.respite.spring.internal.webclient;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.spring.internal.Guards;
import dev.respite.spring.internal.clients.FormFields;
import dev.respite.spring.internal.clients.RequestAttributes;
import dev.respite.spring.internal.clients.ResourceBodies;
import dev.respite.spring.internal.clients.WrittenValues;
import dev.respite.spring.internal.webclient.BodyPreview.Described;
import java.util.Comparator;
import java.util.concurrent.Executor;
import org.springframework.web.reactive.function.BodyInserters;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Guards a WebClient's requests. It holds no thread while it waits, and never blocks the event loop. */
public final class GuardFilter implements ExchangeFilterFunction {
    private static final String CONTEXT = GuardFilter.class.getName() + ".context";

    private final Guards guards;

    private GuardFilter(Guards guards) {
        this.guards = guards;
    }

    public static void install(WebClient.Builder builder, Guards guards) {
        builder.filters(filters -> {
                    filters.removeIf(old -> old instanceof GuardFilter || old instanceof CancelRelay);
                    filters.add(0, new CancelRelay());
                })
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
            if (guard == null) {
                return next.exchange(request);
            }
            Executor lambda = request.attributes().get(CONTEXT) instanceof Executor taken ? taken : Guard.context();
            return preview(request, next).flatMap(seen -> {
                Call call = RequestAttributes.describe(seen.call(), request.attributes(), request.headers());
                Mono<ClientResponse> exchange = Mono.defer(() -> next.exchange(seen.request()));
                return new GuardedExchange(guard, call, exchange, guards.clock()).runIn(lambda);
            });
        });
    }

    private static Mono<Described> preview(ClientRequest request, ExchangeFunction next) {
        Call call = Call.of(request.method().name(), request.url());
        boolean repeatable = RepeatableBodies.includes(request.body());
        call = repeatable ? call : call.oneShot();
        Call form = FormFields.describe(call, request.body());
        Mono<Described> preview = form == null && repeatable && ResourceBodies.streamedBy(request.body()) == null
                ? BodyPreview.describe(call, request, next)
                : Mono.just(new Described(form == null ? call : form, request));
        // A body that the preview has encoded is sent as those bytes. Any other is encoded anew for each attempt.
        return preview.map(seen -> repeatable && seen.request().equals(request) && isUsedUp(request)
                ? new Described(seen.call().oneShot(), request)
                : seen);
    }

    private static boolean isUsedUp(ClientRequest request) {
        return !request.body().equals(BodyInserters.empty()) && WrittenValues.areUsedUpBy(request.body());
    }
}
