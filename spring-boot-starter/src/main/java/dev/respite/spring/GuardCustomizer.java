package dev.respite.spring;

import dev.respite.GuardBuilder;

/** A bean that has the last word on each guard that the starter builds. */
@FunctionalInterface
public interface GuardCustomizer {
    /** Called once for each app under {@code respite.apps}, after its properties have been applied. */
    void customize(String app, GuardBuilder builder);
}
