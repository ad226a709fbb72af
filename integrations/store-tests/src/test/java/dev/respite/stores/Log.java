package dev.respite.stores;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** What Respite logs during one test. */
final class Log extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final Logger respite = (Logger) LoggerFactory.getLogger("dev.respite");
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final List<String> ofStores = new CopyOnWriteArrayList<>();

    Log() {
        start();
        respite.setLevel(Level.INFO);
        respite.addAppender(this);
    }

    List<String> lines() {
        return List.copyOf(lines);
    }

    /** The lines of the loggers that the manual names for stores. */
    List<String> ofStores() {
        return List.copyOf(ofStores);
    }

    @Override
    protected void append(ILoggingEvent event) {
        String line = event.getLevel() + " " + event.getFormattedMessage();
        lines.add(line);
        if (event.getLoggerName().matches("dev.respite.(redis.Redis|jdbc.Jdbc)Store")) {
            ofStores.add(line);
        }
    }

    @Override
    public void close() {
        respite.detachAppender(this);
    }
}
