package dev.respite.internal.rules;

import dev.respite.http.Call;
import java.util.List;

/** How a platform packs several calls into one request. The defaults are those of a platform that does not. */
public interface Batching {
    Batching NONE = new Batching() {};

    /** The calls inside a request, or none. The batch is then in all their buckets, and pays the sum of their prices. */
    default List<Call> calls(Address request) {
        return List.of();
    }

    /** The {@linkplain Exchange#item items} inside a reply, or none. Each may start blocks, but refuses no batch. */
    default List<Exchange> replies(Exchange batch) {
        return List.of();
    }

    /** How many bytes of a success {@link #replies} may read, or 0 if the request is no batch. */
    default int bodyLimit(Address request) {
        return 0;
    }
}
