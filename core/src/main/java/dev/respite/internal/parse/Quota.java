package dev.respite.internal.parse;

import static dev.respite.internal.parse.StructuredFields.number;
import static dev.respite.internal.parse.StructuredFields.parameter;
import static java.lang.Double.NaN;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.greenbytes.http.sfv.ListElement;

/**
 * One quota as the IETF RateLimit fields state it, in any draft's shape. A number that the reply leaves out is NaN.
 *
 * @param reset as sent: seconds from now in every draft, though some servers put a Unix time here
 * @param window the policy's length in seconds
 */
public record Quota(double limit, double remaining, double reset, double window) {
    private static final Policy UNLISTED = new Policy("", NaN, NaN, NaN);

    /** The quotas in {@code RateLimit}, or else in the {@linkplain #separate separate} fields. */
    public static List<Quota> ietf(Map<String, String> headers) {
        String field = headers.get("ratelimit");
        List<Quota> quotas = field == null ? List.of() : combined(field, Policy.in(headers.get("ratelimit-policy")));
        return quotas.isEmpty() ? separate(headers) : quotas;
    }

    /** The quota in separate fields, as in drafts up to 06: one for each policy that it could belong to. */
    public static List<Quota> separate(Map<String, String> headers) {
        return separate(headers, "ratelimit-limit", "ratelimit-remaining", "ratelimit-reset", "ratelimit-policy");
    }

    private static List<Quota> separate(
            Map<String, String> headers, String limitName, String remainingName, String resetName, String policyName) {
        double remaining = Times.number(headers.getOrDefault(remainingName, ""));
        double reset = Times.number(headers.getOrDefault(resetName, ""));
        if (Double.isNaN(remaining) && Double.isNaN(reset)) {
            return List.of();
        }
        List<Policy> inLimit = Policy.in(headers.get(limitName));
        Quota quota = new Quota(inLimit.isEmpty() ? NaN : inLimit.get(0).limit(), remaining, reset, NaN);
        return quota.underEach(inLimit, Policy.in(headers.get(policyName)));
    }

    /** As {@link #separate}, with {@code X-} before each name. */
    public static List<Quota> prefixed(Map<String, String> headers) {
        return separate(
                headers, "x-ratelimit-limit", "x-ratelimit-remaining", "x-ratelimit-reset", "x-ratelimit-policy");
    }

    private static List<Quota> combined(String field, List<Policy> policies) {
        List<Quota> quotas = new ArrayList<>();
        for (ListElement<?> item : StructuredFields.list(field)) {
            Policy policy = policies.stream()
                    .filter(named -> named.name().equals(item.get()))
                    .findFirst()
                    .orElse(UNLISTED);
            // Draft 12 renames r and t to a and w.
            quotas.add(new Quota(policy.quota(), either(item, "r", "a"), either(item, "t", "w"), policy.window()));
        }
        Map<String, ListElement<?>> draft7 = quotas.isEmpty() ? StructuredFields.dictionary(field) : Map.of();
        if (draft7.isEmpty()) {
            return quotas;
        }
        return new Quota(number(draft7.get("limit")), number(draft7.get("remaining")), number(draft7.get("reset")), NaN)
                .underEach(policies, List.of());
    }

    private static double either(ListElement<?> item, String name, String laterName) {
        double value = parameter(item, name);
        return Double.isNaN(value) ? parameter(item, laterName) : value;
    }

    /** These drafts name the governing policy only by its limit, which several may share. */
    private List<Quota> underEach(List<Policy> some, List<Policy> more) {
        List<Quota> quotas = new ArrayList<>(2);
        for (int i = 0; i < some.size() + more.size(); i++) {
            Policy policy = i < some.size() ? some.get(i) : more.get(i - some.size());
            if (policy.window() > 0 && (policy.limit() == limit || Double.isNaN(limit))) {
                quotas.add(new Quota(policy.limit(), remaining, reset, policy.window()));
            }
        }
        return quotas.isEmpty() ? List.of(this) : quotas;
    }
}
