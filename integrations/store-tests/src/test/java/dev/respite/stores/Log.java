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
    private final List<ILoggingEvent> events = new CopyOnWriteArrayList<>();

    Log() {
        start();
        respite.setLevel(Level.INFO);
        respite.addAppender(this);
    }

    List<String> lines() {
        return events.stream().map(Log::line).toList();
    }

    /** The lines of the loggers that the manual names for stores. */
    List<String> ofStores() {
        return events.stream()
                .filter(event -> event.getLoggerName().matches("dev.respite.(redis.Redis|jdbc.Jdbc)Store"))
                .map(Log::line)
                .toList();
    }

    private static String line(ILoggingEvent event) {
        return event.getLevel() + " " + event.getFormattedMessage();
    }

    @Override
    protected void append(ILoggingEvent event) {
        events.add(event);
    }

    @Override
    public void close() {
        respite.detachAppender(this);
    }
}
