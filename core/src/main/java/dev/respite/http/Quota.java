package dev.respite.http;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.greenbytes.http.sfv.Item;
import org.greenbytes.http.sfv.ListElement;
import org.greenbytes.http.sfv.ParseException;
import org.greenbytes.http.sfv.Parser;
import org.jspecify.annotations.Nullable;

/**
 * One quota as the IETF RateLimit fields state it, in any draft's shape. A number that the reply leaves out is NaN.
 *
 * @param reset as sent: seconds from now in every draft, though some servers put a Unix time here
 * @param window the policy's length in seconds
 */
public record Quota(double limit, double remaining, double reset, double window) {
    private static final int MAX_LENGTH = 2048;

    /** The quotas in {@code RateLimit}, or else in {@code RateLimit-Limit}, {@code -Remaining} and {@code -Reset}. */
    public static List<Quota> ietf(Map<String, String> headers) {
        String field = headers.get("ratelimit");
        List<Quota> quotas = field == null ? List.of() : combined(field, list(headers.get("ratelimit-policy")));
        return quotas.isEmpty() ? separate(headers, "ratelimit-") : quotas;
    }

    /**
     * The quota in three separate fields, as in drafts up to 06: one for each policy that it could belong to.
     *
     * @param prefix {@code ratelimit-} or {@code x-ratelimit-}
     */
    public static List<Quota> separate(Map<String, String> headers, String prefix) {
        double remaining = Times.number(headers.getOrDefault(prefix + "remaining", ""));
        double reset = Times.number(headers.getOrDefault(prefix + "reset", ""));
        if (Double.isNaN(remaining) && Double.isNaN(reset)) {
            return List.of();
        }
        List<ListElement<?>> policies = new ArrayList<>(list(headers.get(prefix + "limit")));
        double limit = policies.isEmpty() ? Double.NaN : number(policies.get(0));
        policies.addAll(list(headers.get(prefix + "policy")));
        return withPolicies(limit, remaining, reset, policies);
    }

    private static List<Quota> combined(String field, List<ListElement<?>> policies) {
        List<Quota> quotas = new ArrayList<>();
        for (ListElement<?> item : list(field)) {
            ListElement<?> policy = policies.stream()
                    .filter(named -> named.get().equals(item.get()))
                    .findFirst()
                    .orElse(null);
            // Draft 12 renames r and t to a and w.
            quotas.add(new Quota(
                    parameter(policy, "q"), either(item, "r", "a"), either(item, "t", "w"), parameter(policy, "w")));
        }
        if (!quotas.isEmpty()) {
            return quotas;
        }
        Map<String, ListElement<?>> draft7 =
                parse(field, text -> Parser.parseDictionary(text).get(), Map.of());
        return draft7.isEmpty()
                ? List.of()
                : withPolicies(
                        number(draft7.get("limit")),
                        number(draft7.get("remaining")),
                        number(draft7.get("reset")),
                        policies);
    }

    /** These drafts name the governing policy only by its limit, which several may share. */
    private static List<Quota> withPolicies(
            double limit, double remaining, double reset, List<ListElement<?>> policies) {
        List<Quota> quotas = new ArrayList<>();
        for (ListElement<?> policy : policies) {
            double window = parameter(policy, "w");
            if (window > 0 && (number(policy) == limit || Double.isNaN(limit))) {
                quotas.add(new Quota(number(policy), remaining, reset, window));
            }
        }
        return quotas.isEmpty() ? List.of(new Quota(limit, remaining, reset, Double.NaN)) : quotas;
    }

    private static List<ListElement<?>> list(@Nullable String field) {
        return field == null
                ? List.of()
                : parse(field, text -> Parser.parseList(text).get(), List.of());
    }

    private static <T> T parse(String field, Function<String, T> parser, T malformed) {
        try {
            return field.length() > MAX_LENGTH ? malformed : parser.apply(field.toLowerCase(Locale.ROOT));
        } catch (ParseException e) {
            return malformed; // The drafts say to ignore a malformed field.
        }
    }

    private static double either(ListElement<?> item, String name, String laterName) {
        double value = parameter(item, name);
        return Double.isNaN(value) ? parameter(item, laterName) : value;
    }

    private static double parameter(@Nullable ListElement<?> item, String name) {
        return item == null ? Double.NaN : number(item.getParams().get(name));
    }

    private static double number(@Nullable Object element) {
        Object value = element instanceof Item<?> item ? item.get() : null;
        return value instanceof Number number && number.doubleValue() >= 0 ? number.doubleValue() : Double.NaN;
    }
}
