package dev.respite.spring;

import dev.respite.spring.internal.Guards;
import dev.respite.spring.internal.webclient.GuardFilter;
import org.springframework.web.reactive.function.client.WebClient;

/** A bean that guards a WebClient which does not come from Boot's builder. */
public final class GuardedWebClients {
    private final Guards guards;

    /** For the auto-configuration: inject the bean instead. */
    public GuardedWebClients(Guards guards) {
        this.guards = guards;
    }

    /** Guards the calls of every app, and leaves others alone. Apply it after the filters that add a token. */
    public void guard(WebClient.Builder builder) {
        GuardFilter.install(builder, guards);
    }
}
