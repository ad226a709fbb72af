package dev.respite.spring.internal.blocking;

import dev.respite.spring.internal.Guards;
import java.net.URI;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.AbstractClientHttpRequestFactoryWrapper;
import org.springframework.http.client.BufferingClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.InterceptingClientHttpRequestFactory;
import org.springframework.web.client.RestTemplate;

/**
 * Puts the guards below RestClient and RestTemplate. An interceptor would not do: it makes Spring buffer every upload,
 * does not see a token that a later interceptor adds, and in Spring 6 skips those interceptors when it sends again.
 */
public final class GuardedRequestFactory extends AbstractClientHttpRequestFactoryWrapper implements DisposableBean {
    private final Guards guards;

    private GuardedRequestFactory(ClientHttpRequestFactory delegate, Guards guards) {
        super(delegate);
        this.guards = guards;
    }

    public static ClientHttpRequestFactory around(ClientHttpRequestFactory factory, Guards guards) {
        ClientHttpRequestFactory inner = factory;
        while (inner instanceof AbstractClientHttpRequestFactoryWrapper wrapper) {
            if (wrapper instanceof GuardedRequestFactory) {
                return factory;
            }
            inner = wrapper.getDelegate();
        }
        // A buffer above the guard hides neither the client's request nor its response from it.
        return factory instanceof BufferingClientHttpRequestFactory buffering
                        && factory.getClass() == BufferingClientHttpRequestFactory.class
                ? new BufferingClientHttpRequestFactory(around(buffering.getDelegate(), guards))
                : new GuardedRequestFactory(factory, guards);
    }

    public static void install(RestTemplate template, Guards guards) {
        ClientHttpRequestFactory factory = template.getRequestFactory();
        if (factory instanceof InterceptingClientHttpRequestFactory intercepting) {
            factory = intercepting.getDelegate();
        }
        template.setRequestFactory(around(factory, guards));
    }

    @Override
    protected ClientHttpRequest createRequest(URI uri, HttpMethod method, ClientHttpRequestFactory delegate) {
        return new GuardedRequest(delegate, guards, uri, method);
    }

    @Override
    public void destroy() throws Exception {
        if (getDelegate() instanceof DisposableBean disposable) {
            disposable.destroy();
        }
    }
}
