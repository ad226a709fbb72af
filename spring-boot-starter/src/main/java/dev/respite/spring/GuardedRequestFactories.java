package dev.respite.spring;

import org.springframework.http.client.ClientHttpRequestFactory;

/** A bean that guards a RestClient or RestTemplate which does not come from Boot's builders. */
public interface GuardedRequestFactories {
    /** A request factory that guards the calls of every app, and leaves others alone. */
    ClientHttpRequestFactory wrap(ClientHttpRequestFactory factory);
}
