package dev.respite.spring;

import java.util.function.Consumer;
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
    private static final String FACTORY_BUILDER =
            "org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder";
    private static final String WEB_CLIENT_BUILDER =
            "org.springframework.web.reactive.function.client.WebClient$Builder";
    private static final Pattern CONFIGURER =
            Pattern.compile("org\\.springframework\\.boot\\..*\\.RestClientBuilderConfigurer");

    private final ObjectProvider<Guards> guards;

    BuilderDecorator(ObjectProvider<Guards> guards) {
        this.guards = guards;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (CONFIGURER.matcher(bean.getClass().getName()).matches()) {
            return proxy(bean, true, this::onConfigurer);
        }
        for (Class<?> type : ClassUtils.getAllInterfaces(bean)) {
            if (type.getName().equals(FACTORY_BUILDER)) {
                return proxy(bean, false, this::onFactoryBuilder);
            }
            if (type.getName().equals(WEB_CLIENT_BUILDER)) {
                return proxy(bean, false, this::onWebClientBuilder);
            }
        }
        return bean;
    }

    private @Nullable Object onFactoryBuilder(MethodInvocation call) throws Throwable {
        return guarded(call.proceed());
    }

    private @Nullable Object onConfigurer(MethodInvocation call) throws Throwable {
        Object[] arguments = call.getArguments();
        if (arguments.length == 1 && arguments[0] instanceof RestClient.Builder builder) {
            arguments[0] = proxy(builder, false, this::onRestClientBuilder);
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

    private static @Nullable Object proceed(MethodInvocation call, MethodInterceptor forClones) throws Throwable {
        Object result = call.proceed();
        return result != null && call.getMethod().getName().equals("clone") ? proxy(result, false, forClones) : result;
    }

    private static Object proxy(Object target, boolean subclass, MethodInterceptor advice) {
        ProxyFactory factory = new ProxyFactory(target);
        factory.setProxyTargetClass(subclass);
        factory.addAdvice(advice);
        return factory.getProxy(target.getClass().getClassLoader());
    }
}
