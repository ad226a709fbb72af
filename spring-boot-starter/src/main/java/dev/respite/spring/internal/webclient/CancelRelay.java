package dev.respite.spring.internal.webclient;

import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * The first filter, which carries a cancel past the user's filters to the guard. Some operators, such as
 * {@code delayElement}, drop the response that they hold and pass the cancel no further.
 */
final class CancelRelay implements ExchangeFilterFunction {
    @Override
    public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
        return Mono.defer(() -> {
            Disposable.Composite responses = Disposables.composite();
            return next.exchange(request)
                    .contextWrite(context -> context.put(CancelRelay.class, responses))
                    .doOnCancel(responses::dispose);
        });
    }

    /** Has a response released if the request is cancelled while that response is on its way through the filters. */
    static void register(ContextView context, Disposable release) {
        context.<Disposable.Composite>getOrEmpty(CancelRelay.class).ifPresent(responses -> responses.add(release));
    }
}
