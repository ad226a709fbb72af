package dev.respite.spring.internal.properties;

import dev.respite.internal.config.Key;
import dev.respite.internal.config.Spelling;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * The environment variables for apps and platforms, wherever their underscores stand. Boot finds {@code x-prod.max-wait}
 * as XPROD_MAXWAIT and X_PROD_MAX_WAIT, but not as XPROD_MAX_WAIT. Other variables, such as RESPITE_HOME or those that
 * Kubernetes makes for a service named respite, are not ours.
 */
final class Variables implements ConfigurationPropertySource {
    private final SystemEnvironmentPropertySource environment;
    private final Map<String, String> namesByLetters = new HashMap<>();

    Variables(SystemEnvironmentPropertySource environment) {
        this.environment = environment;
        Stream.of(environment.getPropertyNames())
                .filter(name -> name.matches("(?i)respite[._](apps|platforms)[._].+"))
                .forEach(name -> namesByLetters.put(letters(name), name));
    }

    static String letters(Object name) {
        return Spelling.uniform(name.toString().replaceAll("[.\\[\\]]", ""));
    }

    @Override
    public @Nullable ConfigurationProperty getConfigurationProperty(ConfigurationPropertyName name) {
        String variable = namesByLetters.get(letters(name));
        Object value = variable == null ? null : environment.getProperty(variable);
        return value == null ? null : new ConfigurationProperty(name, value, null);
    }

    /** @param known the {@link #letters} of every property that binding has looked for */
    void rejectAllBut(Set<String> known) {
        namesByLetters.forEach((letters, variable) -> {
            if (!known.contains(letters)) {
                throw new Key(variable)
                        .invalid("No key has this name. Where no file names the app or platform, write each part of the"
                                + " name as one word: RESPITE_APPS_XPROD_MAXWAIT");
            }
        });
    }
}
