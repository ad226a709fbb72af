package dev.respite.examples.explain;

import dev.respite.examples.Text;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import dev.respite.platform.Platform;
import dev.respite.platform.Scope;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A verdict in words. It prints no header, body or URL, since they may hold tokens. */
record Explanation(Platform platform, @Nullable Call request, Reply reply, Arrival arrival, PrintStream out) {

    void print() {
        Call call = Objects.requireNonNullElseGet(request, () -> Call.of("POST", ""));
        Verdict verdict =
                Rulebook.stateless(platform).read(call, reply, arrival.at().toEpochMilli());

        line("Reply", reply.status() + " from " + platform + (reply.isRedirected() ? ", after a redirect" : ""));
        line(
                "Route",
                request == null
                        ? "unknown, so a POST is assumed; some rules need --request \"METHOD URL\""
                        : Rulebook.stateless(platform).route(request).name());
        line("Received", arrival.at() + " (" + arrival.source() + ")");
        line("Refused", refusal(verdict));

        Limit governing = verdict.governing().orElse(null);
        if (governing == null) {
            out.println();
            out.println("No limit was signalled.");
            if (reply.status() >= 400 && isEmpty(reply)) {
                out.println("The reply has no body, and many limits are stated only there.");
            }
            return;
        }
        print(governing);
        verdict.limits().stream().filter(limit -> !limit.equals(governing)).forEach(this::print);
    }

    private static boolean isEmpty(Reply reply) {
        try (InputStream body = reply.open(1024)) {
            return body.read() == -1;
        } catch (IOException broken) {
            return false;
        }
    }

    private String refusal(Verdict verdict) {
        if (verdict.refused()) {
            return "yes, so it is safe to send again later";
        }
        if (verdict.limits().isEmpty()) {
            return "no, not by a limit";
        }
        return "no; the call may have taken effect, so do not send it again";
    }

    private void print(Limit limit) {
        out.println();
        line("Rule", limit.rule());
        line(
                "Kind",
                switch (limit.kind()) {
                    case WAIT -> "WAIT (a rate limit)";
                    case STOP -> "STOP (a cap, or a block that calling prolongs)";
                });
        line("Blocked", limit.blocksScope() ? describe(limit.scope(), limit.holdsCall()) : "this call only");
        line("Until", when(limit));
        Scope wider = limit.wider();
        if (wider != null) {
            line("Note", "The reply leaves open whether the limit is wider: " + describe(wider, true));
        }
        Instant probe = limit.atFirstSight().until();
        if (probe.isBefore(limit.until())) {
            line("Note", "It may be a passing throttle, so a Guard first sends one probe after " + waitUntil(probe));
        }
    }

    private String describe(Scope scope, boolean holdsCall) {
        String owner = scope.isAppWide() ? "the whole app" : "this account";
        if (scope.bucket().equals(Scope.EVERYTHING)) {
            return owner + ", all calls";
        }
        // A bucket that holds the assumed call was named after it. Any other was named by the reply.
        if (request == null && holdsCall) {
            return owner + ", calls like this one (route unknown)";
        }
        // Meta's buckets start with the id of a Page or an ad account.
        return owner + (scope.bucket().matches("\\d+( .*)?") ? ", object " : ", ") + scope.bucket();
    }

    private String when(Limit limit) {
        String basis = switch (limit.basis()) {
            case STATED -> "as the platform states";
            case CALENDAR -> "the platform's next midnight";
            case GUESS -> "a first guess, since the reply gives no usable time";
        };
        return limit.until() + " (after " + waitUntil(limit.until()) + ", " + basis + ")";
    }

    private String waitUntil(Instant end) {
        return Text.of(Duration.between(arrival.at(), end));
    }

    private void line(String label, String value) {
        out.printf("%-9s %s%n", label + ":", Text.printable(value));
    }
}
