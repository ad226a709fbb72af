package dev.respite.benchmarks.workloads;

import dev.respite.platform.Platforms;
import java.util.Locale;
import java.util.Random;

/** The ways to meet a limit that are compared. */
enum Contender {
    BACKOFF("Backoff"),
    BY_HAND("By hand"),
    MAP("Shared map"),
    AWS("AWS adaptive"),
    BUCKET4J("Bucket4j, told"),
    GUARD("Guard"),
    GUARD_TOLD("Guard, told");

    final String title;

    Contender(String title) {
        this.title = title;
    }

    /** What the command line calls it. */
    String option() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    boolean isUntoldBaseline() {
        return this != BUCKET4J && this != GUARD && this != GUARD_TOLD;
    }

    boolean enters(Scene scene) {
        return switch (this) {
            case AWS -> scene.platform.equals(Platforms.HTTP);
            case GUARD_TOLD -> scene.quotas != null;
            default -> true;
        };
    }

    Client client(Scene scene, int instances, Timeline timeline, Random random) {
        return switch (this) {
            case BACKOFF -> new BackoffClient(timeline.clock());
            case BY_HAND -> new HandWrittenClient(timeline.clock(), random);
            case MAP -> new SharedMapClient(timeline.clock());
            case AWS -> new AdaptiveClient(timeline);
            case BUCKET4J -> new Bucket4jClient(timeline.clock());
            case GUARD, GUARD_TOLD -> new GuardClient(scene, instances, timeline, this == GUARD_TOLD);
        };
    }
}
