package dev.respite.spring.internal.properties;

import dev.respite.Guard;
import dev.respite.internal.config.AppEntry;
import dev.respite.internal.config.Key;
import dev.respite.internal.config.PlatformEntry;
import dev.respite.internal.config.Spelling;
import dev.respite.limit.Store;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/**
 * The {@code respite.*} properties.
 *
 * @param apps the registered apps by name; each becomes a {@link Guard} bean of that name
 * @param platforms platforms of your own, and changes to built-in ones, by name
 * @param store where blocks and budgets are kept, unless there is a {@link Store} bean; in memory by default
 * @param redis settings for the Redis store, beyond those under {@code spring.data.redis}
 * @param jdbc settings for the JDBC store, which uses the application's DataSource
 */
public record RespiteProperties(
        Map<String, AppEntry> apps,
        Map<String, PlatformEntry> platforms,
        @Nullable StoreType store,
        @DefaultValue Redis redis,
        @DefaultValue Jdbc jdbc) {

    public RespiteProperties {
        apps = Spelling.distinct(apps);
        platforms = Spelling.distinct(platforms);
    }

    public static RespiteProperties from(Environment environment) {
        RespiteProperties properties = new StrictBinder(environment).bind("respite", RespiteProperties.class);
        if (!properties.redis.equals(new Redis(null, null))) {
            new Key("respite.store").require(properties.store, "redis, or memory to leave respite.redis unused");
        }
        if (properties.jdbc.timeout() != null) {
            new Key("respite.store").require(properties.store, "jdbc, or memory to leave respite.jdbc unused");
        }
        return properties;
    }

    /** Where blocks and budgets are kept. */
    public enum StoreType {
        MEMORY,
        REDIS,
        JDBC
    }

    /**
     * Settings of the Redis store.
     *
     * @param prefix what every key starts with
     * @param timeout how long a call waits for Redis before it goes on from local state
     */
    public record Redis(@Nullable String prefix, @Nullable Duration timeout) {}

    /**
     * Settings of the JDBC store.
     *
     * @param timeout how long a call waits for the database before it goes on from local state
     */
    public record Jdbc(@Nullable Duration timeout) {}
}
