package dev.respite.spring;

import org.springframework.web.reactive.function.client.WebClient;

/** A bean that guards a WebClient which does not come from Boot's builder. */
public final class GuardedWebClients {
    private final Guards guards;

    GuardedWebClients(Guards guards) {
        this.guards = guards;
    }

    /** Guards the calls of every app, and leaves others alone. Apply it after the filters that add a token. */
    public void guard(WebClient.Builder builder) {
        GuardFilter.install(builder, guards);
    }
}
