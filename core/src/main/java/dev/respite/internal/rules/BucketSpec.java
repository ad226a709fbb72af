package dev.respite.internal.rules;

import dev.respite.internal.parse.Tokens;
import dev.respite.platform.Scope;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which calls share a limit, and under what name. It is counted for each account unless made app-wide. Immutable. */
public final class BucketSpec implements Cloneable {
    /** In a {@linkplain #of form}, stands for a route's name. */
    public static final String ANY_ROUTE = "<route>";

    public static final BucketSpec EVERYTHING = group(Scope.EVERYTHING, address -> true);
    public static final BucketSpec ROUTE = new BucketSpec(List.of(ANY_ROUTE), (address, route) -> route);

    /** Stands before the target in the name of a bucket that is about one chat, channel or login. */
    public static final String FOR = " for ";

    static final String ANY_TARGET = FOR + "<target>";

    private static final Pattern PLAIN_TARGET = Pattern.compile("[\\w@#.:+-]{1,64}");

    /** Gives the name of a call's bucket, or null if the call is in none. */
    public interface Naming {
        @Nullable
        String of(Address address, String route);
    }

    List<String> forms;
    Naming naming;
    boolean appWide;
    boolean acrossHosts;

    /** Whether a refusal of a call that is in no such bucket must block nothing, instead of the call's route. */
    boolean onlyIfNamed;

    /** The name of a group, which is the same for every call in it. */
    @Nullable
    String fixedName;

    private @Nullable Function<Exchange, @Nullable String> namingByReply;
    private List<RoutePattern> patterns = List.of();

    private BucketSpec(List<String> forms, Naming naming) {
        this.forms = forms;
        this.naming = naming;
    }

    /**
     * Buckets that a table names itself.
     *
     * @param forms what the names look like, so that an operator's spelling can be checked: literal text in which
     *     {@code <number>} stands for digits, {@link #ANY_ROUTE} for a route and any other {@code <word>} for a word
     */
    public static BucketSpec of(Naming naming, String... forms) {
        return new BucketSpec(List.of(forms), naming);
    }

    public static BucketSpec group(String name, String... routes) {
        if (routes.length == 0) {
            throw new IllegalArgumentException("The group '" + name + "' needs at least one route");
        }
        return group(Names.check("group name", name), RoutePattern.anyOf(routes))
                .change(bucket -> bucket.patterns = RoutePattern.all(routes));
    }

    public static BucketSpec group(String name, Predicate<Address> member) {
        return of((address, route) -> member.test(address) ? name : null, name)
                .change(bucket -> bucket.fixedName = name);
    }

    public static BucketSpec eachOf(String... routes) {
        Predicate<Address> member = RoutePattern.anyOf(routes);
        return of((address, route) -> member.test(address) ? route : null, ANY_ROUTE)
                .change(bucket -> bucket.patterns = RoutePattern.all(routes));
    }

    public BucketSpec appWide() {
        return change(bucket -> bucket.appWide = true);
    }

    /** This bucket as one for all hosts, on a platform that otherwise counts each host on its own. */
    public BucketSpec acrossHosts() {
        return change(bucket -> bucket.acrossHosts = true);
    }

    /** Lets a reply name the bucket that it blocks, which its own call need not be in. */
    public BucketSpec namedBy(Function<Exchange, @Nullable String> reply) {
        return change(bucket -> bucket.namingByReply = reply);
    }

    /** One such bucket for each target, as in {@code posts for C01}. A call with no target is in none of them. */
    public BucketSpec byTarget(String... fields) {
        return byTarget(address -> target(address, fields));
    }

    /** As {@link #byTarget(String...)}, with a digest of the target in lower case. No target, no block. */
    public BucketSpec byLogin(String... fields) {
        BucketSpec byDigest = byTarget(address -> {
            String login = target(address, fields);
            return login == null ? null : '#' + Tokens.digest(login.toLowerCase(Locale.ROOT));
        });
        return byDigest.change(bucket -> bucket.onlyIfNamed = true);
    }

    public BucketSpec byTarget(Function<Address, @Nullable String> finder) {
        Naming whole = naming;
        return change(bucket -> {
            bucket.fixedName = null;
            bucket.forms = forms.stream().map(form -> form + ANY_TARGET).toList();
            bucket.naming = (address, route) -> {
                String name = whole.of(address, route);
                String target = name == null ? null : finder.apply(address);
                return target == null ? null : name + FOR + printable(target);
            };
        });
    }

    private @Nullable String target(Address address, String[] fields) {
        String target = address.target();
        for (int i = 0; target == null && i < fields.length; i++) {
            String inPath = RoutePattern.valueOf(fields[i], address, patterns);
            inPath = inPath != null ? inPath : address.segmentNamed(fields[i]);
            target = inPath != null ? inPath : address.field(fields[i]);
        }
        return target;
    }

    /** A target comes from the caller's data, so anything but a short id enters keys and logs as a digest. */
    public static String printable(String target) {
        return PLAIN_TARGET.matcher(target).matches() ? target : '#' + Tokens.digest(target);
    }

    /** Whether another gives every call the same name as this one, as a bucket and its app-wide twin do. */
    boolean namesAs(BucketSpec other) {
        return naming.equals(other.naming) && acrossHosts == other.acrossHosts;
    }

    /** The name of the bucket that a reply is about, or null if neither it nor its call names one. */
    @Nullable
    String nameFor(Exchange x) {
        return namingByReply == null ? x.route().nameOf(this) : namingByReply.apply(x);
    }

    /** The scope that a reply blocks. A call outside the bucket blocks its own route, the narrowest scope there is. */
    Scope scope(Exchange x) {
        String name = nameFor(x);
        return new Scope(
                appWide ? null : x.call().account(), name == null ? x.route().name() : name);
    }

    private BucketSpec change(Consumer<BucketSpec> edit) {
        try {
            BucketSpec copy = (BucketSpec) super.clone();
            edit.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
