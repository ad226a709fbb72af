package dev.respite.platform;

/** Where the end of a block comes from. */
public enum Basis {
    /** The reply, the platform's documentation or an operator gave it. */
    STATED,
    /** It is the platform's next midnight. */
    CALENDAR,
    /** Nothing gave it. A probe tests the guess, which doubles if the probe is refused. */
    GUESS
}
