package dev.respite.platform;

import dev.respite.internal.rules.BucketSpec;
import java.util.Arrays;

/** Which calls share a limit. It is counted for each account, unless made {@link #appWide()}. */
public final class Bucket {
    /** All calls; on a platform whose servers count separately, all calls to one host. */
    public static final Bucket EVERYTHING = new Bucket(BucketSpec.EVERYTHING);

    /** The calls with the same method and path, ids aside. */
    public static final Bucket ROUTE = new Bucket(BucketSpec.ROUTE);

    final BucketSpec spec;

    Bucket(BucketSpec spec) {
        this.spec = spec;
    }

    /** The calls that fit one of these patterns, together under a name. {@link Signal#route} has the syntax. */
    public static Bucket group(String name, String... routes) {
        return new Bucket(BucketSpec.group(name, routes));
    }

    /** Each route that fits one of these patterns, on its own. */
    public static Bucket eachOf(String... routes) {
        return new Bucket(BucketSpec.eachOf(routes));
    }

    /** This bucket, shared by all accounts of the app. */
    public Bucket appWide() {
        return new Bucket(spec.appWide());
    }

    /** One such bucket for each chat, channel or other target. The target is what {@code Call.target} names, or else the first of these fields that the call has: as {@code :field} in one of the bucket's routes, in the query, or in a form, multipart or JSON body. A call with no target is in none of the buckets, so its refusal blocks its route. */
    public Bucket byTarget(String... fields) {
        return new Bucket(spec.byTarget(checked(fields)));
    }

    /** As {@link #byTarget}, for a login name. Case does not matter, only a digest is kept, and the refusal of a call whose login cannot be found holds no other call. */
    public Bucket byLogin(String... fields) {
        return new Bucket(spec.byLogin(checked(fields)));
    }

    private static String[] checked(String[] fields) {
        if (Arrays.stream(fields).anyMatch(String::isBlank)) {
            throw new IllegalArgumentException("The name of a target's field must not be blank");
        }
        return Arrays.stream(fields).map(String::strip).toArray(String[]::new);
    }
}
