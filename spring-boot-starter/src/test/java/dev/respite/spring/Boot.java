package dev.respite.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.Guard;
import dev.respite.testkit.SettableClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.RestTemplate;

/** A real Boot application from a piece of YAML, on a settable clock. It uses only what both Boot lines share. */
public final class Boot implements AutoCloseable {
    final SettableClock clock = SettableClock.at(Instant.parse("2026-03-10T15:00:00Z"));
    final List<Duration> waits = new CopyOnWriteArrayList<>();

    private final SpringApplicationBuilder builder = new SpringApplicationBuilder(Application.class)
            .web(WebApplicationType.NONE)
            .registerShutdownHook(false)
            .properties(
                    "spring.main.banner-mode=off",
                    "server.address=127.0.0.1",
                    "server.port=0",
                    "server.shutdown=immediate",
                    "spring.reactor.netty.shutdown-quiet-period=0s");
    private final Set<String> unwanted = new HashSet<>(Set.of(".data.redis.", ".jdbc."));
    private ConfigurableApplicationContext context;

    @EnableAutoConfiguration
    static class Application {}

    Boot() {
        bean("clock", Clock.class, clock);
        bean(
                "timer",
                GuardCustomizer.class,
                (app, guard) -> guard.timer(wait -> {
                    waits.add(wait);
                    clock.advance(wait);
                    return CompletableFuture.completedFuture(null);
                }));
    }

    <T> Boot bean(String name, Class<T> type, T bean) {
        builder.initializers(context -> ((GenericApplicationContext) context).registerBean(name, type, () -> bean));
        return this;
    }

    Boot with(Class<?> source) {
        builder.sources(source);
        return this;
    }

    Boot web() {
        builder.web(WebApplicationType.REACTIVE);
        return this;
    }

    Boot variables(Map<String, Object> variables) {
        builder.initializers(context -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)));
        return this;
    }

    /** Leaves out the auto-configurations of Resilience4j's own Boot module, unless it is wanted. */
    Boot module(boolean wanted) {
        unwanted.addAll(wanted ? List.of() : List.of("resilience4j"));
        return this;
    }

    Boot springDataRedis() {
        unwanted.remove(".data.redis.");
        return this;
    }

    Boot dataSource() {
        unwanted.remove(".jdbc.");
        return this;
    }

    Boot hiding(String packageName) {
        builder.resourceLoader(
                new DefaultResourceLoader(new ClassLoader(getClass().getClassLoader()) {
                    @Override
                    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                        if (name.startsWith(packageName)) {
                            throw new ClassNotFoundException(name);
                        }
                        return super.loadClass(name, resolve);
                    }
                }));
        return this;
    }

    Boot start(String yaml) {
        String excluded = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> unwanted.stream().anyMatch(name::contains))
                .collect(Collectors.joining(","));
        context = builder.properties("spring.autoconfigure.exclude=" + excluded)
                .initializers(starting -> {
                    try {
                        new YamlPropertySourceLoader()
                                .load("yaml", new ByteArrayResource(yaml.getBytes(UTF_8)))
                                .forEach(starting.getEnvironment().getPropertySources()::addLast);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                })
                .run();
        return this;
    }

    /** The reason why the application does not start. */
    String failure(String yaml) {
        Throwable failure = catchThrowable(() -> start(yaml));
        assertThat(failure).as("the start fails").isNotNull();
        return NestedExceptionUtils.getMostSpecificCause(failure).getMessage();
    }

    <T> T get(Class<T> type) {
        return context.getBean(type);
    }

    Object get(String name) {
        return context.getBean(name);
    }

    Guard guard(String name) {
        return context.getBean(name, Guard.class);
    }

    Map<String, Guard> guards() {
        return context.getBeansOfType(Guard.class);
    }

    /** RestTemplateBuilder is in another package on each line. */
    RestTemplate restTemplate() {
        Object templates = get("restTemplateBuilder");
        return (RestTemplate)
                ReflectionUtils.invokeMethod(ReflectionUtils.findMethod(templates.getClass(), "build"), templates);
    }

    String property(String name) {
        return context.getEnvironment().getProperty(name);
    }

    @Override
    public void close() {
        if (context != null) {
            context.close();
        }
    }
}
