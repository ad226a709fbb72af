package dev.respite.spi;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Rulebook;
import dev.respite.platform.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Collects as much of a body as the rules need, for a client that pushes its bytes and must not be blocked. The adapter
 * asks its client for one part at a time and {@linkplain #offer offers} each; once the start is {@linkplain #ready
 * ready}, this is the {@link Reply.Body}, and {@link #buffers()} are the bytes that the caller is still owed. A client
 * with a blocking stream uses {@link Reply#ofReplay} instead. Thread-safe.
 */
public final class BodyStart implements Reply.Body {
    private enum State {
        COLLECTING,
        COMPLETE,
        BROKEN,
        STALLED
    }

    private final int limit;
    private final Predicate<Reply.Body> isEnough;
    private final CompletableFuture<BodyStart> ready = new CompletableFuture<>();

    // Guarded by this.
    private final List<ByteBuffer> buffers = new ArrayList<>();
    private long size;
    private State state = State.COLLECTING;

    /** A start that is complete at a number of bytes, or sooner if a test of those so far says so. */
    public BodyStart(int limit, Predicate<Reply.Body> isEnough) {
        this.limit = limit;
        this.isEnough = isEnough;
    }

    /** The start that a platform's rules need of a response, or null if they need none of its body. */
    public static @Nullable BodyStart neededBy(Platform platform, Call call, int status) {
        Rulebook rules = Rulebook.stateless(platform);
        int limit = rules.bodyLimit(call, status);
        return limit == 0 ? null : new BodyStart(limit, start -> rules.hasSeenEnough(call, status, start));
    }

    /**
     * Adds the next part of the body, and runs {@code askForMore} if the rules need another.
     *
     * @return false if the start was over already, so that the part belongs to the rest of the body
     */
    public boolean offer(List<ByteBuffer> part, Runnable askForMore) {
        boolean complete;
        synchronized (this) {
            if (state != State.COLLECTING) {
                return false;
            }
            for (ByteBuffer buffer : part) {
                buffers.add(buffer);
                size += buffer.remaining();
            }
            complete = size >= limit || isEnough.test(this);
            state = complete ? State.COMPLETE : state;
        }
        if (complete) {
            ready.complete(this);
        } else {
            askForMore.run();
        }
        return true;
    }

    /** Notes that the body has no more parts. */
    public void ended() {
        finish(State.COMPLETE);
    }

    /** Notes that the body broke off. The rules then know that what they did not see may have been a refusal. */
    public void broke() {
        finish(State.BROKEN);
    }

    private void finish(State how) {
        synchronized (this) {
            state = state == State.COLLECTING ? how : state;
        }
        ready.complete(this);
    }

    /**
     * Completes once the rules can read without waiting: at the latest after {@code patience}, for which see
     * {@link Reply#patience}. It never fails.
     */
    public CompletableFuture<BodyStart> ready(Duration patience) {
        if (!ready.isDone()) {
            var timedOut = new CompletableFuture<Boolean>().completeOnTimeout(true, patience.toMillis(), MILLISECONDS);
            var _ = ready.thenRun(() -> timedOut.complete(false));
            var _ = timedOut.thenAccept(late -> {
                if (late) {
                    // The caller's code comes next, and the JVM has one timer thread.
                    ForkJoinPool.commonPool().execute(() -> finish(State.STALLED));
                }
            });
        }
        return ready.copy();
    }

    /** Whether the next part would be taken. A stall may still come before it is offered. */
    public synchronized boolean isCollecting() {
        return state == State.COLLECTING;
    }

    /** Whether the patience ran out. The part that was last asked for is then still to come. */
    public synchronized boolean isStalled() {
        return state == State.STALLED;
    }

    /** The parts collected, which reading this body leaves unread. */
    public synchronized List<ByteBuffer> buffers() {
        return List.copyOf(buffers);
    }

    @Override
    public synchronized InputStream open() {
        return new Bytes(buffers().iterator(), state == State.BROKEN || state == State.STALLED);
    }

    private static final class Bytes extends InputStream {
        private final Iterator<ByteBuffer> rest;
        private final boolean cutShort;
        private ByteBuffer current = ByteBuffer.allocate(0);

        Bytes(Iterator<ByteBuffer> rest, boolean cutShort) {
            this.rest = rest;
            this.cutShort = cutShort;
        }

        private boolean advance() throws IOException {
            while (!current.hasRemaining() && rest.hasNext()) {
                current = rest.next().duplicate();
            }
            if (!current.hasRemaining() && cutShort) {
                throw new IOException("The body broke off or stalled");
            }
            return current.hasRemaining();
        }

        @Override
        public int read() throws IOException {
            return advance() ? current.get() & 0xff : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (length == 0) {
                return 0;
            }
            if (!advance()) {
                return -1;
            }
            int count = Math.min(length, current.remaining());
            current.get(into, offset, count);
            return count;
        }
    }
}
