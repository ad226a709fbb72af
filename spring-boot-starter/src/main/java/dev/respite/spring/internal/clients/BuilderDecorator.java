package dev.respite.spring.internal.clients;

import dev.respite.spring.internal.Guards;
import dev.respite.spring.internal.blocking.GuardedRequestFactory;
import dev.respite.spring.internal.webclient.GuardFilter;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.util.ClassUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

/**
 * Makes Boot's client builders keep the guard next to the wire, whatever the application does with them afterwards. A
 * customizer cannot: it runs before the application sets its own request factory or adds its filters. The beans are
 * known by name, since their packages and signatures differ between Boot 3 and 4.
 */
final class BuilderDecorator implements BeanPostProcessor {
    private static final String WEB_CLIENT_BUILDER =
            "org.springframework.web.reactive.function.client.WebClient$Builder";
    private static final Pattern CONFIGURER =
            Pattern.compile("org\\.springframework\\.boot\\..*\\.RestClientBuilderConfigurer");
    private static final Pattern GROUP_CONFIGURER =
            Pattern.compile("org\\.springframework\\.boot\\..*\\.PropertiesRestClientHttpServiceGroupConfigurer");

    /** Boot 4 reaches the builder of a service group through these: the groups, and its callback for each. */
    private static final String GROUP_PARTS = "org.springframework.web.service.registry.HttpServiceGroupConfigurer$";

    /** The methods that lead from a builder or a client to another. */
    private static final Set<String> DERIVING = Set.of("clone", "build", "mutate");

    private final ObjectProvider<Guards> guards;

    BuilderDecorator(ObjectProvider<Guards> guards) {
        this.guards = guards;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (CONFIGURER.matcher(bean.getClass().getName()).matches()) {
            return proxy(bean, true, this::onConfigurer);
        }
        if (GROUP_CONFIGURER.matcher(bean.getClass().getName()).matches()) {
            return proxy(bean, false, this::onConfigurer);
        }
        return hasInterface(bean, WEB_CLIENT_BUILDER::equals) ? proxy(bean, false, this::onWebClientBuilder) : bean;
    }

    private static boolean hasInterface(Object object, Predicate<String> name) {
        return ClassUtils.getAllInterfacesAsSet(object).stream()
                .map(Class::getName)
                .anyMatch(name);
    }

    private @Nullable Object onConfigurer(MethodInvocation call) throws Throwable {
        Object[] arguments = call.getArguments();
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof RestClient.Builder builder) {
                arguments[i] = proxy(builder, false, this::onRestClientBuilder);
            } else if (arguments[i] != null && hasInterface(arguments[i], name -> name.startsWith(GROUP_PARTS))) {
                arguments[i] = proxy(arguments[i], false, this::onConfigurer);
            }
        }
        return call.proceed();
    }

    private @Nullable Object onRestClientBuilder(MethodInvocation call) throws Throwable {
        Object[] arguments = call.getArguments();
        switch (call.getMethod().getName()) {
            case "requestFactory" -> arguments[0] = guarded(arguments[0]);
            case "apply" -> {
                RestClient.Builder self = (RestClient.Builder) ((ProxyMethodInvocation) call).getProxy();
                @SuppressWarnings("unchecked")
                Consumer<RestClient.Builder> consumer = (Consumer<RestClient.Builder>) arguments[0];
                consumer.accept(self);
                return self;
            }
            default -> {}
        }
        return proceed(call, this::onRestClientBuilder);
    }

    private @Nullable Object onWebClientBuilder(MethodInvocation call) throws Throwable {
        if (call.getMethod().getName().equals("build") && call.getThis() instanceof WebClient.Builder builder) {
            GuardFilter.moveLast(builder);
        }
        return proceed(call, this::onWebClientBuilder);
    }

    private @Nullable Object guarded(@Nullable Object value) {
        return value instanceof ClientHttpRequestFactory factory
                ? GuardedRequestFactory.around(factory, guards.getObject())
                : value;
    }

    private static @Nullable Object proceed(MethodInvocation call, MethodInterceptor advice) throws Throwable {
        Object result = call.proceed();
        return result != null && DERIVING.contains(call.getMethod().getName()) ? proxy(result, false, advice) : result;
    }

    private static Object proxy(Object target, boolean subclass, MethodInterceptor advice) {
        ProxyFactory factory = new ProxyFactory(target);
        factory.setProxyTargetClass(subclass);
        factory.addAdvice(advice);
        return factory.getProxy(target.getClass().getClassLoader());
    }
}
