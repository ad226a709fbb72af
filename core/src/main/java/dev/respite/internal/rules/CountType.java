package dev.respite.internal.rules;

/** How a budget is counted. */
public enum CountType {
    /** So many in any stretch of time. */
    SLIDING,
    /** So many from one midnight to the next. */
    DAILY,
    /** A window whose size, remainder and end the replies report. */
    REPORTED,
    /** A percentage that the replies report, with no time. */
    USAGE;

    /** Whether replies bring such a count into being. */
    public boolean isLearned() {
        return this == REPORTED || this == USAGE;
    }
}
