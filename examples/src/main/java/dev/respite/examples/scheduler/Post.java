package dev.respite.examples.scheduler;

/** A post that an account wants published. */
record Post(Network network, String account, String text) {}
