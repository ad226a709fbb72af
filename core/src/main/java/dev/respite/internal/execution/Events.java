package dev.respite.internal.execution;

import dev.respite.Guard;
import dev.respite.GuardListener;
import dev.respite.internal.Faults;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.limit.Block;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the log and the listeners, and keeps their faults away from the caller. */
final class Events {
    private static final Logger LOG = LoggerFactory.getLogger(Guard.class);

    private final String app;
    private final List<GuardListener> listeners;

    Events(String app, List<GuardListener> listeners) {
        this.app = app;
        this.listeners = new CopyOnWriteArrayList<>(listeners);
    }

    void add(GuardListener listener) {
        listeners.add(listener);
    }

    void blockChanged(Key key, @Nullable Hold before, @Nullable Hold after, long now) {
        boolean started = after != null
                && after.isLive(now)
                && (before == null || !before.isLive(now) || before.kind() != after.kind());
        if (before != null && (after == null || started)) {
            tell(listener -> listener.onBlockEnded(before.toBlock(key)));
        }
        if (after != null && started) {
            Block block = after.toBlock(key);
            if (key.isAppWide() && !Rulebook.isOneTargets(block.scope().bucket())) {
                LOG.warn("{}: {}", app, block);
            } else {
                LOG.info("{}: {}", app, block);
            }
            tell(listener -> listener.onBlockStarted(block));
        }
    }

    void released(Key key) {
        tell(listener -> listener.onReleased(key.scope()));
    }

    void sent() {
        tell(GuardListener::onSent);
    }

    void unread(Class<?> type) {
        tell(listener -> listener.onUnread(type));
    }

    void refused(Block block) {
        tell(listener -> listener.onRefused(block));
    }

    void heldBack(Block block) {
        tell(listener -> listener.onHeldBack(block));
    }

    void waited(Duration time) {
        tell(listener -> listener.onWaited(time));
    }

    private void tell(Consumer<GuardListener> event) {
        for (int i = 0; i < listeners.size(); i++) {
            try {
                event.accept(listeners.get(i));
            } catch (Throwable e) {
                Faults.log("a listener", e);
            }
        }
    }
}
