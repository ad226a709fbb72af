package dev.respite.internal.jdk;

import dev.respite.http.Call;
import dev.respite.spi.RequestContent;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.Flow.Subscriber;
import java.util.concurrent.Flow.Subscription;
import java.util.function.BiFunction;

/** Describes a request of the JDK's client to a guard. */
final class JdkRequests {
    /** Publishers are opaque, but these hold their bytes in memory and give them to any subscriber on the spot. */
    private static final Set<Class<?>> IN_MEMORY = Set.of(
            BodyPublishers.ofString("").getClass(),
            BodyPublishers.ofByteArray(new byte[0]).getClass());

    private JdkRequests() {}

    static Call callOf(HttpRequest request, BiFunction<HttpRequest, Call, Call> describe) {
        Call call = Call.of(request.method(), request.uri());
        BodyPublisher body = request.bodyPublisher().orElse(null);
        String type = request.headers().firstValue("Content-Type").orElse(null);
        if (body != null && body.contentLength() < 0) {
            // A body of unknown length comes from a stream or a publisher, which may have nothing left the second time.
            call = call.oneShot();
        } else if (body != null && IN_MEMORY.contains(body.getClass()) && RequestContent.mayHoldFields(type)) {
            Prefix prefix = new Prefix();
            body.subscribe(prefix);
            call = call.content(type, prefix.bytes.toByteArray());
        }
        return describe.apply(request, call)
                .accountFromHeaders(name -> request.headers().firstValue(name).orElse(null));
    }

    private static final class Prefix implements Subscriber<ByteBuffer> {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        @Override
        public void onSubscribe(Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(ByteBuffer buffer) {
            byte[] part = new byte[Math.min(buffer.remaining(), Call.MAX_CONTENT_BYTES - bytes.size())];
            buffer.duplicate().get(part);
            bytes.writeBytes(part);
        }

        @Override
        public void onError(Throwable failure) {}

        @Override
        public void onComplete() {}
    }
}
