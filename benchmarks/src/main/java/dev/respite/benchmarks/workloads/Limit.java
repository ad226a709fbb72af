package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * One of a simulator's limits, as the scoring sees it. No contender is shown these.
 *
 * @param size the points that a window allows
 * @param opening the earliest instant at which a window opens, from the run's start and the window's number from 0
 * @param refusedIn whether a refusal is this limit's; of a job's limits, the first that says so is blamed
 * @param reportedIn whether a reply tells how much is left
 */
record Limit(
        boolean appWide,
        int size,
        BiFunction<Instant, Integer, Instant> opening,
        Predicate<Response> refusedIn,
        Predicate<Response> reportedIn,
        Known known) {

    /** Who knows the limit's size before any reply. */
    enum Known {
        BY_NOBODY,
        BY_THE_APPS_OWNER,
        BY_EVERYBODY
    }

    /** A limit for each account, whose fixed or sliding window starts with the first call. */
    static Limit of(int size, Duration window) {
        return of(size, (start, number) -> start.plus(window.multipliedBy(number)));
    }

    /** A limit for each account and calendar day. */
    static Limit daily(int size, ZoneId zone) {
        return of(size, (start, number) -> number == 0 ? start : midnight(start, number, zone));
    }

    private static Limit of(int size, BiFunction<Instant, Integer, Instant> opening) {
        return new Limit(false, size, opening, refusal -> true, reply -> false, Known.BY_NOBODY);
    }

    static Instant midnight(Instant from, int daysLater, ZoneId zone) {
        return LocalDate.ofInstant(from, zone)
                .plusDays(daysLater)
                .atStartOfDay(zone)
                .toInstant();
    }

    Limit forTheApp() {
        return new Limit(true, size, opening, refusedIn, reportedIn, known);
    }

    Limit refusing(Predicate<Response> test) {
        return new Limit(appWide, size, opening, test, reportedIn, known);
    }

    Limit refusingWith(String words) {
        return refusing(refusal -> refusal.body().contains(words));
    }

    Limit reported(Predicate<Response> test) {
        return new Limit(appWide, size, opening, refusedIn, test, known);
    }

    Limit reportedInHeader(String name) {
        return reported(reply -> reply.headers().containsKey(name));
    }

    Limit known(Known by) {
        return new Limit(appWide, size, opening, refusedIn, reportedIn, by);
    }

    Draw costing(int points) {
        return new Draw(this, points);
    }

    /** What one job takes from a limit. */
    record Draw(Limit limit, int points) {
        Count count(String account) {
            return new Count(limit, limit.appWide ? "" : account);
        }
    }

    /** A limit as it is counted for one account, or for the app. */
    record Count(Limit limit, String owner) {}
}
