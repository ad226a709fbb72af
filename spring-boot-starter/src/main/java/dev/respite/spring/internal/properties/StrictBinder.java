package dev.respite.spring.internal.properties;

import java.beans.PropertyDescriptor;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Binds properties as Boot does, but turns down a key that nothing reads, and says what would be valid. */
public final class StrictBinder {
    private final List<ConfigurationPropertySource> sources = new ArrayList<>();
    private final Binder binder;

    public StrictBinder(Environment environment) {
        ApplicationConversionService conversions = new ApplicationConversionService();
        conversions.addConverter(String.class, Duration.class, Spelling::duration);
        conversions.addConverter(Integer.class, Duration.class, number -> Spelling.duration(number.toString()));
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
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
            String reason = String.valueOf(cause.getMessage());
            if (target.isEnum()) {
                reason = "Valid values: "
                        + join(Arrays.stream(target.getEnumConstants()).map(String::valueOf));
            } else if (cause instanceof NumberFormatException) {
                reason = "It must be a whole number. " + reason;
            } else if (target.isRecord()) {
                reason = "It takes keys, not a value. Valid keys: " + join(members(target).keySet().stream());
            }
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
                        .forEach(name -> follow(name, root.getNumberOfElements(), ResolvableType.forClass(type)));
            }
        }
    }

    private static void follow(ConfigurationPropertyName name, int depth, ResolvableType type) {
        Class<?> raw = type.toClass();
        if (depth == name.getNumberOfElements()) {
            return;
        } else if (raw == Map.class) {
            ResolvableType value = type.getGeneric(1);
            follow(name, value.toClass() == String.class ? name.getNumberOfElements() : depth + 1, value);
        } else if (raw == List.class || raw.isArray()) {
            if (!name.isNumericIndex(depth)) {
                throw new Key(name.chop(depth).toString()).invalid("It must be a list: start each entry with '- '");
            }
            follow(name, depth + 1, raw.isArray() ? type.getComponentType() : type.getGeneric(0));
        } else {
            Map<String, ResolvableType> members = members(raw);
            String key = name.getElement(depth, ConfigurationPropertyName.Form.ORIGINAL);
            ResolvableType member =
                    Spelling.find(members.keySet(), key).map(members::get).orElse(null);
            if (member == null) {
                throw new Key(name.chop(depth + 1).toString())
                        .invalid(
                                members.isEmpty()
                                        ? "Unknown key. '" + name.chop(depth) + "' takes a single value"
                                        : "Unknown key. Valid keys: " + join(members.keySet().stream()));
            }
            follow(name, depth + 1, member);
        }
    }

    private static Map<String, ResolvableType> members(Class<?> type) {
        Map<String, ResolvableType> members = new LinkedHashMap<>();
        if (type.isRecord()) {
            for (RecordComponent part : type.getRecordComponents()) {
                members.put(
                        DataObjectPropertyName.toDashedForm(part.getName()),
                        ResolvableType.forType(part.getGenericType()));
            }
        } else if (!BeanUtils.isSimpleValueType(type)) {
            for (PropertyDescriptor property : BeanUtils.getPropertyDescriptors(type)) {
                if (property.getWriteMethod() != null) {
                    members.put(
                            DataObjectPropertyName.toDashedForm(property.getName()),
                            ResolvableType.forMethodParameter(property.getWriteMethod(), 0));
                }
            }
        }
        return members;
    }

    private static String join(Stream<String> names) {
        return names.map(name -> name.toLowerCase(Locale.ROOT).replace('_', '-'))
                .collect(Collectors.joining(", "));
    }
}
