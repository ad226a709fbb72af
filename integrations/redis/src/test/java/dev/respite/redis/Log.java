package dev.respite.redis;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** What the store logs, and what Lettuce warns of, during one test. */
final class Log extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final ch.qos.logback.classic.Logger logger =
            (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(RedisStore.class);
    private final ch.qos.logback.classic.Logger lettuce =
            (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("io.lettuce");
    private final List<String> lines = new CopyOnWriteArrayList<>();

    Log() {
        start();
        logger.setLevel(ch.qos.logback.classic.Level.INFO);
        logger.addAppender(this);
        lettuce.setLevel(ch.qos.logback.classic.Level.WARN);
        lettuce.addAppender(this);
    }

    List<String> lines() {
        return List.copyOf(lines);
    }

    @Override
    protected void append(ILoggingEvent event) {
        lines.add(event.getLevel() + " " + event.getFormattedMessage());
    }

    @Override
    public void close() {
        logger.detachAppender(this);
        lettuce.detachAppender(this);
    }
}
