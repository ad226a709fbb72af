package dev.respite.platform;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which calls share a limit. It is counted for each account, unless made {@link #appWide()}. */
public final class Bucket {
    /** All calls; on a platform whose servers count separately, all calls to one host. */
    public static final Bucket EVERYTHING =
            new Bucket((address, route) -> Scope.EVERYTHING, null, false, Scope.EVERYTHING);

    /** The calls with the same method and path, ids aside. */
    public static final Bucket ROUTE = new Bucket((address, route) -> route, null, false, null);

    /** From a call's address and route to the name of its bucket, or null if it is not in one. */
    final BiFunction<Address, String, @Nullable String> naming;

    /** Lets a reply name a bucket that its own call is not in. */
    final @Nullable Function<Exchange, @Nullable String> namingByReply;

    final boolean appWide;

    /** The name of a group, which is the same for every call in it. */
    final @Nullable String fixedName;

    private Bucket(
            BiFunction<Address, String, @Nullable String> naming,
            @Nullable Function<Exchange, @Nullable String> namingByReply,
            boolean appWide,
            @Nullable String fixedName) {
        this.fixedName = fixedName;
        this.naming = naming;
        this.namingByReply = namingByReply;
        this.appWide = appWide;
    }

    /** The calls that fit one of these patterns, together under a name. {@link Signal#route} has the syntax. */
    public static Bucket group(String name, String... routes) {
        if (routes.length == 0) {
            throw new IllegalArgumentException("The group '" + name + "' needs at least one route");
        }
        return group(Names.check("group name", name), RoutePattern.anyOf(routes));
    }

    /** Each route that fits one of these patterns, on its own. */
    public static Bucket eachOf(String... routes) {
        Predicate<Address> member = RoutePattern.anyOf(routes);
        return new Bucket((address, route) -> member.test(address) ? route : null, null, false, null);
    }

    static Bucket group(String name, Predicate<Address> member) {
        return new Bucket((address, route) -> member.test(address) ? name : null, null, false, name);
    }

    static Bucket of(Function<Address, @Nullable String> naming) {
        return new Bucket((address, route) -> naming.apply(address), null, false, null);
    }

    /** This bucket, shared by all accounts of the app. */
    public Bucket appWide() {
        return new Bucket(naming, namingByReply, true, fixedName);
    }

    Bucket namedBy(Function<Exchange, @Nullable String> reply) {
        return new Bucket(naming, reply, appWide, fixedName);
    }

    /** The scope that a reply blocks. A call outside the bucket blocks its own route, the narrowest scope there is. */
    Scope scope(Exchange x) {
        String name = namingByReply == null ? x.route().nameOf(this) : namingByReply.apply(x);
        return new Scope(
                appWide ? null : x.call.account(), name == null ? x.route().name() : name);
    }
}
