package dev.respite.internal.platforms;

import dev.respite.internal.parse.Uris;
import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.Exchange;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which of Discord's limits a call is under. Source: discord.com/developers/docs/topics/rate-limits. */
final class DiscordBuckets {
    /** Interaction endpoints are outside the global limit, and must be answered within 3 s. */
    static final BucketSpec GLOBAL = BucketSpec.group("global", address -> !isInteraction(address));

    /** The routes that {@code X-RateLimit-Bucket} has joined, under the name of the first of them that was seen. */
    static final BucketSpec JOINED = BucketSpec.of(DiscordBuckets::joined);

    /** A route of one channel, guild or webhook, whoever calls it. */
    static final BucketSpec RESOURCE = BucketSpec.of(
                    (address, route) -> resource(route).isEmpty() ? null : route + BucketSpec.FOR + "everyone",
                    "<route> for everyone")
            .appWide();

    /** Command creates are capped for each guild, although the guild is no top-level resource of that route. */
    static final BucketSpec GUILD_COMMANDS =
            BucketSpec.eachOf("/applications/:app/guilds/:guild/commands").byTarget("guild");

    private static final Pattern TOP_LEVEL_RESOURCE =
            Pattern.compile("[A-Z]+ (/(?:channels|guilds|webhooks|interactions)/\\d+(?:/#\\w+)?)");

    /** How the token of an interaction starts: "interaction:" in Base64. This rests on reports. */
    private static final String INTERACTION_TOKEN = "aW50ZXJhY3Rpb246";

    private static final int MAX_HASH_LENGTH = 128;

    private DiscordBuckets() {}

    /** A follow-up has the path of a webhook, with the app's id and the interaction's token. */
    private static boolean isInteraction(Address address) {
        return address.segment(0).equals("interactions")
                || (address.segment(0).equals("webhooks")
                        && (address.segment(2).startsWith(INTERACTION_TOKEN)
                                || Uris.decode(address.lastSegment()).equals("@original")));
    }

    /** The hash says which routes share a count. It leaves the resource out, and each resource has its own count. */
    static void learnBucket(Exchange x) {
        String hash = x.header("x-ratelimit-bucket");
        if (hash == null || hash.isEmpty() || hash.length() > MAX_HASH_LENGTH) {
            return;
        }
        String route = x.route().name();
        String shape = shape(route);
        String hashKey = "hash " + hash + ' ' + kind(resource(route));
        String first = x.address().learned(hashKey);
        if (first == null) {
            x.learn(hashKey, shape);
        }
        x.learn(shape, first == null ? shape : first);
    }

    private static String joined(Address address, String route) {
        String first = address.learned(shape(route));
        String resource = resource(route);
        return first == null ? route : resource.isEmpty() ? first : first.replace(kind(resource), resource);
    }

    /** {@code /channels/12} of {@code POST /channels/12/messages}, or an empty string. */
    private static String resource(String route) {
        Matcher resource = TOP_LEVEL_RESOURCE.matcher(route);
        return resource.lookingAt() ? resource.group(1) : "";
    }

    /** A resource with its id and token masked, such as {@code /channels/?}. */
    private static String kind(String resource) {
        return resource.isEmpty()
                ? ""
                : resource.substring(0, resource.indexOf('/', 1)) + (resource.contains("#") ? "/?/?" : "/?");
    }

    /** A route's name with its resource masked. */
    private static String shape(String route) {
        String resource = resource(route);
        return resource.isEmpty() ? route : route.replace(resource, kind(resource));
    }
}
