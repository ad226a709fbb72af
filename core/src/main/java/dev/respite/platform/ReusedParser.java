package dev.respite.platform;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One parser that reads short bodies as a sequence of root values. For a typical error, setting a parser up costs as
 * much as the parsing. A thread that finds it in use makes another.
 */
final class ReusedParser implements AutoCloseable {
    /** The longest body, in characters. With the number of uses, it bounds what the parser's buffers keep. */
    static final int MAX_LENGTH = 2048;

    private static final int MAX_USES = 500;
    private static final AtomicReference<@Nullable ReusedParser> IDLE = new AtomicReference<>();

    final JsonParser parser;

    private final Writer nowhere = Writer.nullWriter();
    private String text = "";
    private int position;
    private int uses;
    private boolean finished;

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
        reused.finished = false;
        return reused;
    }

    /** Notes that the body was read with no error. Only then is the parser's state known. */
    void finish() {
        finished = parser.currentToken() != null && parser.currentToken().isStructEnd();
    }

    @Override
    public void close() throws IOException {
        text = "";
        if (finished && ++uses < MAX_USES) {
            // Whatever follows the value must not be taken for the start of the next body.
            parser.releaseBuffered(nowhere);
            IDLE.lazySet(this);
        } else {
            parser.close();
        }
    }
}
