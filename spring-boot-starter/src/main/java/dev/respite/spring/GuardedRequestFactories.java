package dev.respite.spring;

import dev.respite.spring.internal.Guards;
import dev.respite.spring.internal.blocking.GuardedRequestFactory;
import org.springframework.http.client.ClientHttpRequestFactory;

/** A bean that guards a RestClient or RestTemplate which does not come from Boot's builders. */
public final class GuardedRequestFactories {
    private final Guards guards;

    /** For the auto-configuration: inject the bean instead. */
    public GuardedRequestFactories(Guards guards) {
        this.guards = guards;
    }

    /** A request factory that guards the calls of every app, and leaves others alone. */
    public ClientHttpRequestFactory wrap(ClientHttpRequestFactory factory) {
        return GuardedRequestFactory.around(factory, guards);
    }
}
