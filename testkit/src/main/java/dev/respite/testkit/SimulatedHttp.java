package dev.respite.testkit;

import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An API that follows the HTTP standards. Each account has one fixed window for all paths, which starts with its first
 * call: by default 60 calls a minute. Every wait that it reports is rounded up to a second.
 */
public final class SimulatedHttp extends SimulatedPlatform {
    /** A way of reporting the limit. */
    public enum Signal {
        /** {@code Retry-After: 30}, on a refusal. */
        RETRY_AFTER,
        /** {@code Retry-After} as an HTTP date, on a refusal. */
        RETRY_AFTER_DATE,
        /** {@code RateLimit: "default";r=0;t=30} and {@code RateLimit-Policy} (IETF drafts 8 to 11), on every reply. */
        RATE_LIMIT,
        /** {@code RateLimit-Limit}, {@code -Remaining} and {@code -Reset} (up to draft 6), on every reply. */
        RATE_LIMIT_TRIO
    }

    private FixedWindows windows = FixedWindows.of(60, Duration.ofMinutes(1));
    private List<Signal> signals = List.of(Signal.RETRY_AFTER);

    public SimulatedHttp(Clock clock) {
        super(clock);
    }

    /** Sets the limit of each account. */
    public SimulatedHttp limit(int calls, Duration window) {
        configure(() -> windows = FixedWindows.of(calls, window));
        return this;
    }

    /** Replaces the default, {@link Signal#RETRY_AFTER}. With no signal, a refusal is a bare 429. */
    public SimulatedHttp signals(Signal... signals) {
        List<Signal> chosen = List.of(signals);
        if (chosen.contains(Signal.RETRY_AFTER) && chosen.contains(Signal.RETRY_AFTER_DATE)) {
            throw new IllegalArgumentException("Retry-After has one value: choose RETRY_AFTER or RETRY_AFTER_DATE");
        }
        configure(() -> this.signals = chosen);
        return this;
    }

    @Override
    Ruling rule(Request request, long now) {
        FixedWindows.Window window = windows.at(request.account(), now);
        boolean accepted = window.allows(1);
        return new Ruling(accepted, () -> {
            window.charge(1);
            Map<String, Object> headers = new HashMap<>();
            signals.forEach(signal -> headers.putAll(report(signal, window, accepted, now)));
            return accepted ? reply(200, headers, "{}") : reply(429, headers, "{\"error\":\"Too Many Requests\"}");
        });
    }

    private static Map<String, ?> report(Signal signal, FixedWindows.Window window, boolean accepted, long now) {
        long wait = window.secondsLeft(now);
        return switch (signal) {
            case RETRY_AFTER -> accepted ? Map.of() : Map.of("retry-after", wait);
            case RETRY_AFTER_DATE ->
                accepted ? Map.of() : Map.of("retry-after", Headers.date(Windows.secondsRoundedUp(window.end())));
            case RATE_LIMIT ->
                Map.of(
                        "ratelimit", "\"default\";r=" + window.remaining() + ";t=" + wait,
                        "ratelimit-policy", "\"default\";q=" + window.size() + ";w=" + window.lengthInSeconds());
            case RATE_LIMIT_TRIO ->
                Map.of(
                        "ratelimit-limit", window.size(),
                        "ratelimit-remaining", window.remaining(),
                        "ratelimit-reset", wait);
        };
    }
}
