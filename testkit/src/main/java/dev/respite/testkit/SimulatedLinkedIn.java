package dev.respite.testkit;

import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The LinkedIn API. Each resource has a limit for the app and one for each member, and both reset at midnight UTC. No
 * header reports them. A resource is a path without its ids, under any method. Refused calls do not count.
 *
 * <p>The defaults are those reported for Share on LinkedIn: 100,000 calls for the app and 150 for a member.
 */
public final class SimulatedLinkedIn extends SimulatedPlatform {
    // Anything but a plain name: a number, a URN, or a Rest.li compound key.
    private static final Pattern ID = Pattern.compile("\\d.*|.*[:%(=].*");

    private FixedWindows app = FixedWindows.untilMidnight(100_000, ZoneOffset.UTC);
    private FixedWindows members = FixedWindows.untilMidnight(150, ZoneOffset.UTC);

    public SimulatedLinkedIn(Clock clock) {
        super(clock);
    }

    /** Sets the whole app's calls a day to each resource. */
    public SimulatedLinkedIn appDailyLimit(int calls) {
        configure(() -> app = FixedWindows.untilMidnight(calls, ZoneOffset.UTC));
        return this;
    }

    /** Sets each member's calls a day to each resource. */
    public SimulatedLinkedIn memberDailyLimit(int calls) {
        configure(() -> members = FixedWindows.untilMidnight(calls, ZoneOffset.UTC));
        return this;
    }

    @Override
    Ruling rule(Request request, long now) {
        List<String> path = request.segments();
        path.removeIf(ID.asMatchPredicate());
        String resource = String.join("/", path);
        FixedWindows.Window appDay = app.at(resource, now);
        FixedWindows.Window memberDay = members.at(List.of(request.account(), resource), now);
        if (!appDay.allows(1)) {
            return refusal("APPLICATION");
        }
        if (!memberDay.allows(1)) {
            return refusal("APPLICATION_AND_MEMBER");
        }
        return new Ruling(true, () -> {
            appDay.charge(1);
            memberDay.charge(1);
            return request.method().equals("POST")
                    ? reply(201, Map.of("x-restli-id", "urn:li:share:" + newId()), "")
                    : reply(200, Map.of(), "{\"elements\":[]}");
        });
    }

    private Ruling refusal(String scope) {
        String body = "{\"status\":429,\"serviceErrorCode\":101,\"code\":\"TOO_MANY_REQUESTS\",\"message\":"
                + "\"Resource level throttle " + scope + " DAY limit for calls to this resource is reached.\"}";
        return new Ruling(false, () -> reply(429, Map.of(), body));
    }
}
