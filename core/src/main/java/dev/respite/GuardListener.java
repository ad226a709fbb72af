package dev.respite;

import dev.respite.limit.Block;
import dev.respite.platform.Scope;
import java.time.Duration;

/**
 * Hears what a guard does. Methods run on whichever thread caused the event, so they must be quick. One that throws is
 * logged and harms no call.
 */
public interface GuardListener {
    /** A scope became blocked. A block that is extended starts again only if a wait becomes a stop. */
    default void onBlockStarted(Block block) {}

    /** A block ended: a stated wait ran out, a probe reported, or an operator released it. */
    default void onBlockEnded(Block block) {}

    /** A block or a spent budget was ended before its time, so the jobs that it held back may be woken. */
    default void onReleased(Scope scope) {}

    /** A lambda returned or threw a type that looks like a client's own, and that no reader knows. */
    default void onUnread(Class<?> type) {}

    /** A call was sent, whatever came of it. */
    default void onSent() {}

    /** The platform refused a call. */
    default void onRefused(Block block) {}

    /** A call was held back; or would have been, if the guard only observes. */
    default void onHeldBack(Block block) {}

    /** A call waited this long for its turn. */
    default void onWaited(Duration time) {}
}
