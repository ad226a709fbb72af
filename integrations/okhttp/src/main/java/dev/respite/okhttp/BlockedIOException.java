package dev.respite.okhttp;

import dev.respite.BlockedException;
import dev.respite.limit.Block;
import java.io.IOException;

/**
 * A {@link BlockedException}, which is its cause, in the only form that OkHttp passes to a callback. The request was
 * not sent, or the platform refused it, so it is safe to send again at {@code block().retryAt()}.
 */
public final class BlockedIOException extends IOException {
    private static final long serialVersionUID = 1L;

    private final BlockedException blocked;

    BlockedIOException(BlockedException cause) {
        super(cause.getMessage(), cause);
        this.blocked = cause;
    }

    public Block block() {
        return blocked.block();
    }
}
