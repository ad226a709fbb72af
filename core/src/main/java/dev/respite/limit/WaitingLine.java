package dev.respite.limit;

import dev.respite.platform.Scope;
import java.time.Instant;

/**
 * The held calls that have a turn in one scope. A call that draws on several limits is in the line of each.
 *
 * @param length how many calls are waiting
 * @param endsAt the turn of the last of them
 */
public record WaitingLine(Scope scope, long length, Instant endsAt) {}
