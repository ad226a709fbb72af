package dev.respite.spring.internal.webclient;

import dev.respite.http.Call;
import dev.respite.spi.RequestContent;
import dev.respite.spring.internal.clients.Fields;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.HttpCookie;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.web.reactive.function.BodyInserters;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.ExchangeStrategies;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A request that goes nowhere. A repeatable body is written to it first, so that a guard sees it as bytes. */
final class BodyPreview implements ClientHttpRequest {
    /** A call that shows its body, and the request to send for it. */
    record Described(Call call, ClientRequest request) {}

    private final ClientRequest request;
    private final HttpHeaders headers = new HttpHeaders();
    private volatile Described described;

    private BodyPreview(ClientRequest request, Call call) {
        this.request = request;
        this.described = new Described(call, request);
    }

    /** The call with the start of its body. A body that cannot be written fails later, in the client's own way. */
    static Mono<Described> describe(Call call, ClientRequest request, ExchangeFunction next) {
        if (request.body().equals(BodyInserters.empty())
                || !RequestContent.mayHoldFields(request.headers().getFirst(HttpHeaders.CONTENT_TYPE))) {
            return Mono.just(new Described(call, request));
        }
        BodyPreview preview = new BodyPreview(request, call);
        // Only the body and the headers are copied: the request's other callbacks are for the real client.
        ClientRequest copy = ClientRequest.create(request.method(), request.url())
                .headers(own -> request.headers().forEach(own::put))
                .body(request.body())
                .build();
        return Mono.defer(() -> copy.writeTo(preview, codecsOf(next)))
                .onErrorComplete()
                .then(Mono.fromSupplier(() -> preview.described));
    }

    /** The client's own codecs, which decide the names of JSON fields. A filter is not told them. */
    private static ExchangeStrategies codecsOf(ExchangeFunction next) {
        return Fields.read(next, "strategies") instanceof ExchangeStrategies own
                ? own
                : ExchangeStrategies.withDefaults();
    }

    @Override
    public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
        // Spring's writers give a Mono for a value that they have encoded in one piece.
        boolean whole = body instanceof Mono;
        return DataBufferUtils.join(whole ? body : DataBufferUtils.takeUntilByteCount(body, Call.MAX_CONTENT_BYTES))
                .doOnNext(joined -> {
                    byte[] bytes = new byte[joined.readableByteCount()];
                    joined.read(bytes);
                    DataBufferUtils.release(joined);
                    Call call = described.call().content(headers.getFirst(HttpHeaders.CONTENT_TYPE), bytes);
                    described = new Described(call, whole ? sending(bytes) : request);
                })
                .then();
    }

    /** The request with its body as encoded here, since an object that holds an iterator can be encoded only once. */
    private ClientRequest sending(byte[] bytes) {
        return ClientRequest.from(request)
                .headers(own -> headers.forEach(own::put))
                .body((out, codecs) -> out.writeWith(
                        Mono.fromSupplier(() -> out.bufferFactory().wrap(bytes))))
                .build();
    }

    @Override
    public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> body) {
        return writeWith(Flux.concat(body));
    }

    @Override
    public Mono<Void> setComplete() {
        return Mono.empty();
    }

    @Override
    public HttpHeaders getHeaders() {
        return headers;
    }

    @Override
    public DataBufferFactory bufferFactory() {
        return DefaultDataBufferFactory.sharedInstance;
    }

    @Override
    public HttpMethod getMethod() {
        return request.method();
    }

    @Override
    public URI getURI() {
        return request.url();
    }

    @Override
    public MultiValueMap<String, HttpCookie> getCookies() {
        return new LinkedMultiValueMap<>();
    }

    @Override
    public Map<String, Object> getAttributes() {
        return new HashMap<>();
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T> T getNativeRequest() {
        throw new UnsupportedOperationException("A preview has no client");
    }

    @Override
    public void beforeCommit(Supplier<? extends Mono<Void>> action) {}

    @Override
    public boolean isCommitted() {
        return false;
    }
}
