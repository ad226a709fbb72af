package dev.respite.benchmarks.stores;

import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.GuardListener;
import dev.respite.limit.Block;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** How soon other instances know of blocks. Each method gives its samples in milliseconds, in rising order. */
record Blocks(Server server) {
    static final int STORED = 100_000;
    private static final int LOADS = 3;

    private GuardBuilder instance(String app) {
        return Guard.builder(Platforms.HTTP).name(app).store(server.store());
    }

    private static void hold(Guard guard, int account) {
        guard.hold(Scope.account("account-" + account), Instant.now().plusSeconds(3600));
    }

    /** From the start of {@code hold} on one instance to the listener of another, at random moments. */
    double[] propagation(int samples) {
        long[] sent = new long[samples];
        double[] millis = new double[samples];
        Semaphore arrived = new Semaphore(0);
        Guard sender = instance("propagation").build();
        Guard receiver = instance("propagation")
                .listener(new GuardListener() {
                    @Override
                    public void onBlockStarted(Block block) {
                        int i = Integer.parseInt(
                                String.valueOf(block.scope().account()).replace("account-", ""));
                        millis[i] = (System.nanoTime() - sent[i]) / 1e6;
                        arrived.release();
                    }
                })
                .build();
        for (int i = 0; i < samples; i++) {
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(2_000_000, 10_000_000));
            sent[i] = System.nanoTime();
            hold(sender, i);
        }
        arrived.acquireUninterruptibly(samples);
        receiver.close();
        server.disconnectAll();
        Arrays.sort(millis);
        return millis;
    }

    /** The time of {@code build()}, on a store that is connected. */
    double[] load() {
        try (Guard writer = instance("load").build()) {
            IntStream.range(0, STORED).forEach(account -> hold(writer, account));
        }
        server.disconnectAll();
        double[] millis = new double[LOADS];
        for (int i = 0; i < LOADS; i++) {
            GuardBuilder builder = instance("load");
            long began = System.nanoTime();
            try (Guard guard = builder.build()) {
                millis[i] = (System.nanoTime() - began) / 1e6;
                if (guard.blocks().size() != STORED) {
                    throw new IllegalStateException("Some blocks were not loaded");
                }
            }
            server.disconnectAll();
        }
        Arrays.sort(millis);
        return millis;
    }
}
