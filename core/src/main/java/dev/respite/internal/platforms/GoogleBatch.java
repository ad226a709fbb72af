package dev.respite.internal.platforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.parse.HttpPart;
import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.Batching;
import dev.respite.internal.rules.Exchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Google's batches: a multipart POST to {@code /batch}, with a whole HTTP message in each part. A reply's
 * {@code Content-ID} is its request's with {@code response-} in front.
 */
final class GoogleBatch implements Batching {
    @Override
    public int bodyLimit(Address request) {
        return isBatch(request) ? BODY_LIMIT : 0;
    }

    @Override
    public List<Call> calls(Address request) {
        return requests(request).stream().flatMap(part -> callOf(part).stream()).toList();
    }

    @Override
    public List<Exchange> replies(Exchange batch) {
        if (batch.status() >= 300 || !isBatch(batch.address())) {
            return List.of();
        }
        List<HttpPart> requests = requests(batch.address());
        Map<String, HttpPart> byReplyId = new HashMap<>();
        requests.forEach(request -> byReplyId.put("response-" + request.id(), request));
        List<HttpPart> replies = HttpPart.allIn(batch.header("content-type"), () -> textOf(batch.reply()));
        List<Exchange> items = new ArrayList<>();
        for (int i = 0; i < replies.size(); i++) {
            HttpPart reply = replies.get(i);
            HttpPart request = byReplyId.getOrDefault(reply.id(), i < requests.size() ? requests.get(i) : null);
            if (reply.word(1).matches("\\d{3}")) {
                Call call = request == null ? batch.call() : callOf(request, batch.call());
                items.add(batch.item(call, Reply.of(Integer.parseInt(reply.word(1)), reply.headers(), reply.body())));
            }
        }
        return List.copyOf(items);
    }

    private static boolean isBatch(Address request) {
        return !request.isRead() && request.segment(0).equals("batch");
    }

    private static List<HttpPart> requests(Address batch) {
        return isBatch(batch) ? HttpPart.allIn(batch.content().type(), batch.content()::text) : List.of();
    }

    private static Call callOf(HttpPart request, Call batch) {
        return callOf(request)
                .map(call -> Batching.withAccount(call, request::header, batch))
                .orElse(batch);
    }

    /** The URL may be whole or only a path, and the rules look at the path alone. */
    private static Optional<Call> callOf(HttpPart request) {
        try {
            return Optional.of(Call.of(request.word(0), request.word(1)));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    private static String textOf(Reply reply) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (InputStream body = reply.open(BODY_LIMIT)) {
            body.transferTo(text);
        } catch (IOException | RuntimeException _) {
            // The items before the break still count.
        }
        return text.toString(UTF_8);
    }
}
