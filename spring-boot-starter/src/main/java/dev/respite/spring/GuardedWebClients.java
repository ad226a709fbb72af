package dev.respite.spring;

import org.springframework.web.reactive.function.client.WebClient;

/** A bean that guards a WebClient which does not come from Boot's builder. */
public interface GuardedWebClients {
    /** Guards the calls of every app, and leaves others alone. Apply it after the filters that add a token. */
    void guard(WebClient.Builder builder);
}
