package dev.respite.internal.rules;

import dev.respite.http.Call;
import dev.respite.internal.parse.Tokens;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a platform packs several calls into one request. The defaults are those of a platform that does not. */
public interface Batching {
    Batching NONE = new Batching() {};

    /** How much of a batch's reply is read, in bytes. */
    int BODY_LIMIT = 8 * 1024 * 1024;

    /** The calls inside a request, or none. The batch is then in all their buckets, and pays the sum of their prices. */
    default List<Call> calls(Address request) {
        return List.of();
    }

    /** The {@linkplain Exchange#item items} inside a reply, or none. Each may start blocks, but refuses no batch. */
    default List<Exchange> replies(Exchange batch) {
        return List.of();
    }

    /** An item as sent for the batch's account, unless that is only a token's and the item has a token of its own. */
    static Call withAccount(Call item, Function<String, @Nullable String> itemHeaders, Call batch) {
        Call own = Tokens.isNamedAccount(batch.account()) ? item : item.accountFromHeaders(itemHeaders);
        return own.account().isEmpty() && !batch.account().isEmpty() ? own.account(batch.account()) : own;
    }

    /** How many bytes of a success {@link #replies} may read, or 0 if the request is no batch. */
    default int bodyLimit(Address request) {
        return 0;
    }
}
