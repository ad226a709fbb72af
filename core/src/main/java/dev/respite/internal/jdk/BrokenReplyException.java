package dev.respite.internal.jdk;

import dev.respite.http.Reply;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A failure of the client after the headers had come. If a body breaks off at once, the JDK's client may report that in
 * place of the response, and a limit in the headers would go unseen.
 */
final class BrokenReplyException extends IOException {
    private static final long serialVersionUID = 1L;

    final transient @Nullable Reply reply;

    BrokenReplyException(IOException cause, Reply reply) {
        super(cause.getMessage(), cause);
        this.reply = reply;
    }
}
