package dev.respite.testkit;

import java.net.URI;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * A platform, as one registered app sees it: it enforces limits on a given clock, answers in the platform's shapes, and
 * counts what it saw. Thread-safe.
 *
 * <p>It reads a URI's path and never its host, so one simulator serves calls in process and through a {@link
 * LoopbackServer}. Limits are changed before the first call; a later change is an {@link IllegalStateException}. Each
 * limit is at least 1, and each window a whole number of seconds.
 */
public abstract sealed class SimulatedPlatform
        permits SimulatedBluesky,
                SimulatedDiscord,
                SimulatedHttp,
                SimulatedLinkedIn,
                SimulatedMastodon,
                SimulatedMeta,
                SimulatedPinterest,
                SimulatedSlack,
                SimulatedTelegram,
                SimulatedTikTok,
                SimulatedX,
                SimulatedYouTube {

    /** The key of a limit that all accounts share. */
    static final Object APP = new Object();

    private static final List<String> JSON = List.of("application/json; charset=utf-8");

    /**
     * What a platform makes of a call. Reaching a ruling changes nothing; {@code carryOut} charges the limits and builds
     * the reply. So {@code send} and {@code wouldAccept} cannot disagree.
     */
    record Ruling(boolean accepted, Supplier<Response> carryOut) {}

    private final Clock clock;
    private final Map<String, Integer> acceptedBodies = new HashMap<>();
    private long accepted;
    private long refused;
    private long duplicates;
    private long dateSecond = Long.MIN_VALUE;
    private List<String> date = List.of();

    SimulatedPlatform(Clock clock) {
        this.clock = Objects.requireNonNull(clock, "clock");
    }

    abstract Ruling rule(Request request, long now);

    /** Makes a call without a body. */
    public final Response send(String method, URI uri, String account) {
        return send(method, uri, account, "");
    }

    /** Makes a call. If it is accepted, {@link #timesAccepted} counts its body. */
    public final Response send(String method, URI uri, String account, String body) {
        return send(new Request(method, uri, account, Map.of(), body));
    }

    /** Makes the call that a {@link LoopbackServer.Handler} received. */
    public final synchronized Response send(Request request) {
        long now = clock.millis();
        long second = Math.floorDiv(now, 1000);
        if (second != dateSecond) {
            dateSecond = second;
            date = List.of(Headers.date(second));
        }
        Ruling ruling = rule(request, now);
        if (ruling.accepted()) {
            accepted++;
            if (!request.body().isEmpty() && acceptedBodies.merge(request.body(), 1, Integer::sum) > 1) {
                duplicates++;
            }
        } else {
            refused++;
        }
        return ruling.carryOut().get();
    }

    /** Whether this call would be accepted now. Asking charges and counts nothing. */
    public final boolean wouldAccept(String method, URI uri, String account) {
        return wouldAccept(method, uri, account, "");
    }

    /** Whether this call would be accepted now, where its body tells its cost or its chat, channel or login. */
    public final synchronized boolean wouldAccept(String method, URI uri, String account, String body) {
        return rule(new Request(method, uri, account, Map.of(), body), clock.millis())
                .accepted();
    }

    /** How many calls arrived: the accepted and the refused. */
    public final synchronized long received() {
        return accepted + refused;
    }

    /** How many calls were carried out. */
    public final synchronized long accepted() {
        return accepted;
    }

    /** How many calls a limit turned away. */
    public final synchronized long refused() {
        return refused;
    }

    /** How often a call with exactly this non-empty body was accepted: 0 for a lost post, above 1 for a duplicate. */
    public final synchronized int timesAccepted(String body) {
        return acceptedBodies.getOrDefault(body, 0);
    }

    /** How many accepted calls repeated a non-empty body that was accepted before, from any account. */
    public final synchronized long duplicates() {
        return duplicates;
    }

    /** The clock that the limits run on. */
    public final Clock clock() {
        return clock;
    }

    /** Changes a limit. Once calls have been counted, that would silently forget them. */
    final synchronized void configure(Runnable change) {
        if (received() > 0) {
            throw new IllegalStateException("Configure a simulated platform before its first call");
        }
        change.run();
    }

    /** Digits that no other accepted call gets, for the id of what the current call created. */
    final String newId() {
        return Long.toString(1_000_000_000_000_000L + accepted);
    }

    /** The reply to the current call. Header values are written with {@code toString}. */
    final Response reply(int status, Map<String, ?> headers, String json) {
        Map<String, List<String>> all = new HashMap<>();
        all.put("date", date);
        all.put("content-type", JSON);
        headers.forEach((name, value) -> all.put(name, List.of(String.valueOf(value))));
        return new Response(status, all, json);
    }
}
