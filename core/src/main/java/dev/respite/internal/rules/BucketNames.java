package dev.respite.internal.rules;

import dev.respite.internal.parse.Content;
import dev.respite.internal.parse.Request;
import dev.respite.internal.parse.Uris;
import dev.respite.platform.Scope;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what an operator types, such as {@code post /2/tweets/123/}, into the name of a bucket that calls are in. */
final class BucketNames {
    /** A method, a URL's origin if there is one, a path, a query that makes no difference, and any further words. */
    private static final Pattern ROUTE =
            Pattern.compile("([A-Za-z][A-Za-z_-]*) (?i:(https?://[^/? ]+)|(?=/))([^? ]*)\\S*( .*)?");

    private static final Pattern HOST =
            Pattern.compile("(?i)(?:https?://)?([\\w.\\[\\]:-]+?)(?::80|:443)?/?(?: (.+))?");
    private static final Pattern PLACEHOLDER = Pattern.compile("<\\w+>");
    private static final List<String> METHODS = List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE");

    private final PlatformSpec platform;
    private final List<String> forms;

    BucketNames(PlatformSpec platform) {
        this.platform = platform;
        List<String> declared = platform.bucketKinds.stream()
                .map(BucketKind::spec)
                .flatMap(bucket -> bucket.forms.stream())
                .toList();
        boolean hasLanes = declared.stream().anyMatch(form -> form.endsWith(BucketSpec.ANY_TARGET));
        this.forms = Stream.concat(
                        declared.stream(),
                        Stream.ofNullable(hasLanes ? BucketSpec.ANY_ROUTE + BucketSpec.ANY_TARGET : null))
                .distinct()
                .toList();
    }

    String parse(String typed) {
        String text = typed.strip().replaceAll("\\s+", " ");
        String name = plain(text);
        if (name == null && platform.perHost) {
            name = onHost(text);
        }
        if (name == null) {
            // What was typed may be a URL with a token in it, so it is not repeated.
            throw new IllegalArgumentException("No call of " + platform.name() + " is in that bucket. Valid forms: "
                    + String.join(", ", forms)
                    + (platform.perHost ? "; a host, alone or before one of these" : "")
                    + ". A <route> is a method and a path, such as GET /items/123, with the real id wherever the"
                    + " platform counts by it");
        }
        return name;
    }

    private @Nullable String onHost(String text) {
        Matcher host = HOST.matcher(text);
        if (!host.matches() || METHODS.contains(host.group(1).toUpperCase(Locale.ROOT))) {
            return null;
        }
        String rest = host.group(2) == null ? Scope.EVERYTHING : plain(host.group(2));
        if (rest == null
                || platform.bucketKinds.stream()
                        .map(BucketKind::spec)
                        .anyMatch(each -> each.acrossHosts && rest.equals(each.fixedName))) {
            return rest;
        }
        return withHost(host.group(1).toLowerCase(Locale.ROOT), rest);
    }

    private static String withHost(String host, String name) {
        return name.equals(Scope.EVERYTHING) ? host : host + ' ' + name;
    }

    private @Nullable String plain(String text) {
        Matcher route = ROUTE.matcher(text);
        if (!route.matches()) {
            return byForm(text);
        }
        URI origin = Uris.parse(Objects.requireNonNullElse(route.group(2), "/"));
        Request request = new Request(route.group(1).toUpperCase(Locale.ROOT), origin, "", Content.NONE);
        Address address = new Address(request, route.group(3), platform.definition, null);
        RoutePattern pattern = RoutePattern.first(address, platform.definition.routes);
        if (pattern != null && pattern.lacksValue(address)) {
            return null;
        }
        String name = byForm(platform.routeName(address) + Objects.requireNonNullElse(route.group(4), ""));
        return name != null && platform.perHost && route.group(2) != null ? withHost(address.host(), name) : name;
    }

    /** The name with a form's own spelling of its fixed words, or null if it has none of the forms. */
    private @Nullable String byForm(String text) {
        for (String form : forms) {
            if (!form.contains("<") && Names.same(form, text)) {
                return form;
            }
            Matcher typed = regexOf(form).matcher(text);
            if (typed.matches()) {
                AtomicInteger group = new AtomicInteger();
                return PLACEHOLDER
                        .matcher(form)
                        .replaceAll(found -> Matcher.quoteReplacement(typed.group(group.incrementAndGet())));
            }
        }
        return null;
    }

    private static Pattern regexOf(String form) {
        String regex = PLACEHOLDER
                .matcher("\\Q" + form + "\\E")
                .replaceAll(found -> Matcher.quoteReplacement(
                        switch (found.group()) {
                            case BucketSpec.ANY_ROUTE -> "\\E([A-Z_-]+ /\\S*)\\Q";
                            case "<number>" -> "\\E(\\d+)\\Q";
                            default -> "\\E(\\S+)\\Q";
                        }));
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }
}
