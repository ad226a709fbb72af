package dev.respite.testkit;

import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/**
 * One Bluesky server (a PDS), called from one IP address. All accounts share 3,000 calls in 5 minutes. Each account has
 * 5,000 write points an hour and 35,000 a day; a create costs 3, an update 2 and a delete 1. Its blob uploads, and the
 * logins of each {@code identifier}, have limits of their own. {@code /xrpc/_health} and paths outside {@code /xrpc/} are free.
 *
 * <p>A call is charged to all of its buckets, even when one refuses it. The {@code RateLimit-*} headers show the first
 * bucket that refused, or else the one with the fewest points left. Their reset is in epoch seconds, rounded down.
 */
public final class SimulatedBluesky extends SimulatedPlatform {
    private static final Duration FIVE_MINUTES = Duration.ofMinutes(5);
    private static final Duration DAY = Duration.ofDays(1);
    private static final Pattern WRITE_IN_BATCH =
            Pattern.compile("\"\\$type\"\\s*:\\s*\"com\\.atproto\\.repo\\.applyWrites#(create|update|delete)\"");

    private record Charge(FixedWindows.Window window, int points) {}

    // From packages/pds/src of https://github.com/bluesky-social/atproto
    private FixedWindows ip = FixedWindows.of(3000, FIVE_MINUTES);
    private FixedWindows writeHours = FixedWindows.of(5000, Duration.ofHours(1));
    private FixedWindows writeDays = FixedWindows.of(35_000, DAY);
    private final FixedWindows loginDays = FixedWindows.of(300, DAY);
    private final FixedWindows loginBursts = FixedWindows.of(30, FIVE_MINUTES);
    private final FixedWindows blobs = FixedWindows.of(1000, DAY);
    private final FixedWindows repoDownloads = FixedWindows.of(6000, FIVE_MINUTES);
    private boolean retryAfter;

    public SimulatedBluesky(Clock clock) {
        super(clock);
    }

    /** Sets the limit that all accounts share. */
    public SimulatedBluesky ipLimit(int calls, Duration window) {
        configure(() -> ip = FixedWindows.of(calls, window));
        return this;
    }

    /** Replaces each account's 5,000 write points an hour. */
    public SimulatedBluesky writeLimit(int points, Duration window) {
        configure(() -> writeHours = FixedWindows.of(points, window));
        return this;
    }

    /** Replaces each account's 35,000 write points a day. */
    public SimulatedBluesky dailyWriteLimit(int points) {
        configure(() -> writeDays = FixedWindows.of(points, DAY));
        return this;
    }

    /** Adds {@code Retry-After}, rounded up, to refusals, as servers from xrpc-server 0.11.7 on do. */
    public SimulatedBluesky sendRetryAfter() {
        configure(() -> retryAfter = true);
        return this;
    }

    @Override
    Ruling rule(Request request, long now) {
        String path = request.uri().getRawPath();
        if (!path.startsWith("/xrpc/") || path.equals("/xrpc/_health")) {
            return new Ruling(true, () -> reply(200, Map.of(), "{}"));
        }
        List<Charge> charges = charges(request, now);
        Optional<FixedWindows.Window> refusing = charges.stream()
                .filter(charge -> !charge.window().allows(charge.points()))
                .map(Charge::window)
                .findFirst();
        return new Ruling(refusing.isEmpty(), () -> {
            charges.forEach(charge -> charge.window().charge(charge.points()));
            FixedWindows.Window shown = refusing.orElseGet(() -> charges.stream()
                    .map(Charge::window)
                    .min(Comparator.comparingLong(FixedWindows.Window::remaining))
                    .orElseThrow());
            Map<String, Object> headers = new HashMap<>();
            headers.put("ratelimit-limit", shown.size());
            headers.put("ratelimit-remaining", shown.remaining());
            headers.put("ratelimit-reset", Math.floorDiv(shown.end(), 1000));
            headers.put("ratelimit-policy", shown.size() + ";w=" + shown.lengthInSeconds());
            if (refusing.isEmpty()) {
                return reply(200, headers, request.isRead() ? "{}" : createdRecord());
            }
            if (retryAfter) {
                headers.put("retry-after", shown.secondsLeft(now));
            }
            return reply(429, headers, "{\"error\":\"RateLimitExceeded\",\"message\":\"Rate Limit Exceeded\"}");
        });
    }

    /** The method's own buckets come before the address's, which decides a tie. */
    private List<Charge> charges(Request request, long now) {
        String account = request.account();
        Charge call = new Charge(ip.at(APP, now), 1);
        IntFunction<List<Charge>> write = points -> List.of(
                new Charge(writeHours.at(account, now), points), new Charge(writeDays.at(account, now), points), call);
        return switch (request.uri().getRawPath()) {
            case "/xrpc/com.atproto.repo.createRecord" -> write.apply(points("create"));
            case "/xrpc/com.atproto.repo.putRecord" -> write.apply(points("update"));
            case "/xrpc/com.atproto.repo.deleteRecord" -> write.apply(points("delete"));
            case "/xrpc/com.atproto.repo.applyWrites" ->
                write.apply(WRITE_IN_BATCH
                        .matcher(request.body())
                        .results()
                        .mapToInt(match -> points(match.group(1)))
                        .sum());
            case "/xrpc/com.atproto.server.createSession" -> {
                String login = Parameters.find(request, "identifier").orElse(account);
                yield List.of(new Charge(loginDays.at(login, now), 1), new Charge(loginBursts.at(login, now), 1), call);
            }
            case "/xrpc/com.atproto.repo.uploadBlob" -> List.of(new Charge(blobs.at(account, now), 1), call);
            case "/xrpc/com.atproto.sync.getRepo" -> List.of(new Charge(repoDownloads.at(APP, now), 1));
            default -> List.of(call);
        };
    }

    private static int points(String action) {
        return switch (action) {
            case "create" -> 3;
            case "update" -> 2;
            default -> 1;
        };
    }

    private String createdRecord() {
        return "{\"uri\":\"at://did:plc:simulated/app.bsky.feed.post/" + newId() + "\",\"cid\":\"bafyreisimulated\"}";
    }
}
