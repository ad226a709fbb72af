package dev.respite.spring.internal.properties;

import dev.respite.Guard;
import dev.respite.limit.Store;
import dev.respite.platform.Platform;
import java.time.Duration;
import java.util.List;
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
 */
public record RespiteProperties(
        @DefaultValue Map<String, App> apps,
        @DefaultValue Map<String, PlatformProperties> platforms,
        @Nullable StoreType store,
        @DefaultValue Redis redis) {

    public RespiteProperties {
        apps = Spelling.distinct(apps);
        platforms = Spelling.distinct(platforms);
    }

    public static RespiteProperties from(Environment environment) {
        RespiteProperties properties = new StrictBinder(environment).bind("respite", RespiteProperties.class);
        if (!properties.redis.equals(new Redis(null, null))) {
            new Key("respite.store").require(properties.store, "redis, or memory to leave respite.redis unused");
        }
        return properties;
    }

    /**
     * One registered app.
     *
     * @param platform a built-in platform, one under {@code respite.platforms}, or the name of a {@link Platform} bean
     * @param hosts the URLs whose calls belong to this app, in place of the platform's own
     * @param maxWait how long one call may wait in all
     * @param budgets a limit, or {@code off}, for any of the platform's budgets
     * @param reservePercent how much of every budget background calls leave; 20 by default
     * @param observeOnly whether to report what would be held back, and hold back nothing
     */
    public record App(
            @Nullable String platform,
            @DefaultValue List<String> hosts,
            @DefaultValue("10s") Duration maxWait,
            @DefaultValue Map<String, String> budgets,
            @Nullable Integer reservePercent,
            boolean observeOnly) {}

    /** Where blocks and budgets are kept. */
    public enum StoreType {
        MEMORY,
        REDIS
    }

    /**
     * Settings of the Redis store.
     *
     * @param prefix what every key starts with
     * @param timeout how long a call waits for Redis before it goes on from local state
     */
    public record Redis(@Nullable String prefix, @Nullable Duration timeout) {}
}
