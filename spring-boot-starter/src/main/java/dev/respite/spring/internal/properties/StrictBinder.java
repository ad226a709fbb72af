package dev.respite.spring.internal.properties;

import dev.respite.internal.config.Key;
import dev.respite.internal.config.Schema;
import dev.respite.internal.config.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Boot's binder, which here also turns down a key that nothing reads, and says what would be valid. */
public final class StrictBinder {
    private final List<ConfigurationPropertySource> sources = new ArrayList<>();
    private final Binder binder;

    public StrictBinder(Environment environment) {
        ApplicationConversionService conversions = new ApplicationConversionService();
        conversions.addConverter(String.class, Duration.class, Spelling::duration);
        conversions.addConverter(Integer.class, Duration.class, number -> Spelling.duration(number.toString()));
        // Boot would cut 1.5 down to 1.
        conversions.addConverter(Double.class, Long.class, number -> Long.valueOf(number.toString()));
        conversions.addConverter(Double.class, Integer.class, number -> Integer.valueOf(number.toString()));
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            sources.add(source);
            if (source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource variables) {
                sources.add(new Variables(variables));
            }
        }
        binder = new Binder(sources, new PropertySourcesPlaceholdersResolver(environment), conversions);
    }

    public <T> T bind(String prefix, Class<T> type) {
        rejectUnknownKeys(prefix, type);
        Set<String> sought = new HashSet<>();
        T bound = bind(prefix, type, new BindHandler() {
            @Override
            public <V> Bindable<V> onStart(ConfigurationPropertyName name, Bindable<V> target, BindContext context) {
                sought.add(Variables.letters(name));
                return target;
            }
        });
        for (ConfigurationPropertySource source : sources) {
            if (source instanceof Variables variables) {
                variables.rejectAllBut(sought);
            }
        }
        return bound;
    }

    private <T> T bind(String prefix, Class<T> type, BindHandler handler) {
        try {
            return binder.bindOrCreate(prefix, Bindable.of(type), handler);
        } catch (BindException e) {
            Class<?> target = e.getTarget().getType().toClass();
            String reason = target == Duration.class
                    ? String.valueOf(
                            NestedExceptionUtils.getMostSpecificCause(e).getMessage())
                    : Schema.expected(target);
            throw new Key(e.getName().toString()).invalid(reason);
        }
    }

    /** Leaves out environment variables, whose names do not show where one key ends and the next begins. */
    public void rejectUnknownKeys(String prefix, Class<?> type) {
        ConfigurationPropertyName root = ConfigurationPropertyName.adapt(prefix, '.');
        for (ConfigurationPropertySource source : sources) {
            if (source instanceof IterableConfigurationPropertySource names
                    && !(source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource)) {
                names.stream()
                        .filter(root::isAncestorOf)
                        .forEach(name -> Schema.check(new Key(prefix), type, path(name, root.getNumberOfElements())));
            }
        }
    }

    private static List<String> path(ConfigurationPropertyName name, int from) {
        return IntStream.range(from, name.getNumberOfElements())
                .mapToObj(i -> name.getElement(i, ConfigurationPropertyName.Form.ORIGINAL))
                .toList();
    }
}
