package dev.respite.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.limit.Charge;
import dev.respite.platform.Scope;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Locale;

/** The names under which one app is stored. They share a hash tag, and so one slot of a cluster. */
final class Keys {
    private final String base;

    Keys(String prefix, String app) {
        base = prefix + ":v1:{" + escape(app) + "}:";
    }

    String holds() {
        return base + "holds";
    }

    String expiries() {
        return base + "expiries";
    }

    String instances() {
        return base + "instances";
    }

    String channel() {
        return base + "changes";
    }

    String count(Charge charge) {
        return base + charge.type().name().toLowerCase(Locale.ROOT) + ':' + field(charge.counter());
    }

    String log(Charge charge) {
        return base + "log:" + field(charge.counter());
    }

    static String field(Scope scope) {
        String account = scope.account();
        return (account == null ? "app:" : "account:" + escape(account) + ':') + escape(scope.bucket());
    }

    /** The reverse of {@link #field}. Throws IllegalArgumentException for other text. */
    static Scope scope(String field) {
        String[] parts = field.split(":", -1);
        boolean app = parts.length == 2 && parts[0].equals("app");
        if (!app && !(parts.length == 3 && parts[0].equals("account"))) {
            throw new IllegalArgumentException("Not a scope");
        }
        // Many accounts have a bucket of this name.
        return new Scope(
                app ? null : unescape(parts[1]),
                unescape(parts[parts.length - 1]).intern());
    }

    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    static String unescape(String text) {
        return URLDecoder.decode(text, UTF_8);
    }
}
