package dev.respite;

import java.util.function.BiConsumer;

/** For Resilience4j's YAML key {@code consume-result-before-retry-attempt}: closes a refused response before a retry. */
public final class SignalConsumer implements BiConsumer<Integer, Object> {
    private final Respite respite = Respite.byUrl();

    @Override
    public void accept(Integer attempt, Object result) {
        respite.discard(result);
    }
}
