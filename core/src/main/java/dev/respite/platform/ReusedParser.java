package dev.respite.platform;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One parser that reads bodies and headers as a sequence of root values. For a typical error, setting a parser up costs
 * as much as the parsing. A thread that finds it in use makes another.
 */
final class ReusedParser implements AutoCloseable {
    /** It is dropped after a longer text. With the number of uses, this bounds what its buffers keep. */
    private static final int MAX_LENGTH = 2048;

    private static final int MAX_USES = 500;
    private static final AtomicReference<@Nullable ReusedParser> IDLE = new AtomicReference<>();

    final JsonParser parser;

    private final Writer nowhere = Writer.nullWriter();
    private String text = "";
    private int position;
    private int uses;

    private ReusedParser() throws IOException {
        parser = Json.FACTORY.createParser(new Reader() {
            @Override
            public int read(char[] into, int offset, int length) {
                int count = Math.min(length, text.length() - position);
                text.getChars(position, position + count, into, offset);
                position += count;
                return count == 0 ? -1 : count;
            }

            @Override
            public void close() {}
        });
    }

    static ReusedParser over(String text) throws IOException {
        ReusedParser idle = IDLE.getAndSet(null);
        ReusedParser reused = idle == null ? new ReusedParser() : idle;
        reused.text = text;
        reused.position = 0;
        return reused;
    }

    @Override
    public void close() throws IOException {
        // Only at the end of a whole object or array is the parser's state known.
        JsonToken last = parser.currentToken();
        boolean whole =
                last != null && last.isStructEnd() && parser.getParsingContext().inRoot();
        boolean reusable = whole && text.length() <= MAX_LENGTH && ++uses < MAX_USES;
        text = "";
        if (reusable) {
            parser.clearCurrentToken();
            // Whatever follows the value must not be taken for the start of the next text.
            parser.releaseBuffered(nowhere);
            IDLE.lazySet(this);
        } else {
            parser.close();
        }
    }
}
