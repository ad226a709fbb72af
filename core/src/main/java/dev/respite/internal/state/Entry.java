package dev.respite.internal.state;

/** What is kept under one {@link Key}, and so in one row of a store. */
public sealed interface Entry permits ScopeState, Turn, PackedTurn {
    /** When it no longer says anything, and can be dropped. */
    long expiresAt();
}
