package dev.respite.examples.scheduler;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BiConsumer;

/**
 * A job queue on one thread, which never sleeps on a limit. A post that is held back or refused was not published, so
 * it goes back in the queue for the time that the guard names. Meanwhile the other accounts carry on.
 */
final class Scheduler {
    private record Job(Post post, Instant due) {}

    private final Queue<Job> jobs = new PriorityQueue<>(Comparator.comparing(Job::due));
    private final BiConsumer<Post, Reply> onAnswered;
    private final BiConsumer<Post, Block> onDeferred;

    /** Takes listeners. An answer is any reply but a limit's refusal, so it may be an error such as a dead token. */
    Scheduler(BiConsumer<Post, Reply> onAnswered, BiConsumer<Post, Block> onDeferred) {
        this.onAnswered = onAnswered;
        this.onDeferred = onDeferred;
    }

    void schedule(Post post, Instant due) {
        jobs.add(new Job(post, due));
    }

    Optional<Instant> nextDue() {
        return Optional.ofNullable(jobs.peek()).map(Job::due);
    }

    /** Tries the post that is due first. */
    void runNext() {
        Post post = jobs.remove().post();
        Network network = post.network();
        Call call = network.publishing().account(post.account());

        network.guard()
                .attempt(call, () -> network.send(post))
                .peek(reply -> onAnswered.accept(post, reply))
                .peekLeft(block -> {
                    schedule(post, block.retryAt());
                    onDeferred.accept(post, block);
                });
    }
}
