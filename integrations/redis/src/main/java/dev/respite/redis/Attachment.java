package dev.respite.redis;

import dev.respite.limit.Hold;
import io.lettuce.core.RedisException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One app's use of one session. It notices the two faults that close no connection. Redis has lost its data if the
 * epoch, a random number stored with the app's holds, has changed. A message is lost if a change's number is skipped.
 */
final class Attachment {
    private static final Logger LOG = LoggerFactory.getLogger(RedisStore.class);
    private static final int PRUNED_AT_ONCE = 1_000;
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    final Session session;

    private final Keys keys;
    private final String instance;
    private final Clock clock;

    /** The number of the last change heard of; -1 until one is known. */
    private final AtomicLong heard = new AtomicLong(-1);

    /** The last change that an earlier beat found, and when on {@link System#nanoTime} its message is overdue. */
    private long expected;

    private long overdueAt = System.nanoTime();
    private volatile boolean skipped;

    private volatile long epoch;

    Attachment(Session session, Keys keys, String instance, Clock clock) {
        this.session = session;
        this.keys = keys;
        this.instance = instance;
        this.clock = clock;
    }

    /**
     * From its return on, every change reaches {@code onChange} as a field and a value, or the session ends. It blocks.
     * Both listeners run on the event loop.
     */
    void subscribe(BiConsumer<String, String> onChange, Runnable onNewEpoch) {
        session.subscribe(keys.channel(), message -> {
                    String[] words = message.split(" ", 4);
                    if (words.length == 2) {
                        onNewEpoch.run();
                    } else if (words.length == 4 && words[0].equals(Long.toString(epoch))) {
                        // The epoch also keeps out other databases of the same server, which share its channels.
                        count(NUMBER.matcher(words[1]).matches() ? Long.parseLong(words[1]) : 0);
                        onChange.accept(words[2], words[3]);
                    }
                })
                .join();
        epoch = pulse().get(0);
        // Messages were ignored while the epoch was unknown.
        heard.accumulateAndGet(pulse().get(1), Math::max);
    }

    private void count(long change) {
        long last = heard.getAndAccumulate(change, Math::max);
        if (last >= 0 && change > last + 1) {
            skipped = true;
        }
    }

    /** Shows that this instance lives, and throws if it is out of step. It blocks. */
    void beat() {
        List<Long> state = pulse();
        if (state.get(0) != epoch) {
            throw new RedisException("Redis has lost its data");
        }
        boolean due = System.nanoTime() - overdueAt >= 0;
        if (skipped || (due && heard.get() < expected)) {
            throw new RedisException("A message from Redis was lost");
        }
        if (due) {
            expected = state.get(1);
            overdueAt = System.nanoTime() + session.patience.toNanos();
        }
    }

    private List<Long> pulse() {
        List<String> names = List.of(keys.holds(), keys.expiries(), keys.instances());
        while (true) {
            long fresh = ThreadLocalRandom.current().nextLong(1, Entry.MAX_NUMBER);
            List<?> arguments = List.of(fresh, clock.millis(), keys.channel(), instance, Hold.LEASE, PRUNED_AT_ONCE);
            List<Long> state = session.<Long>run(Script.BEAT, session.patience, names, arguments)
                    .join();
            if (state.get(3) > 0) {
                LOG.warn("Started {} of {} afresh, since they could not be read", state.get(3), names);
            }
            if (state.get(2) < PRUNED_AT_ONCE) {
                return state;
            }
        }
    }

    /** Runs a script that fails, and so ends the session, if the epoch has changed. */
    <T> CompletableFuture<List<T>> run(Script script, Duration limit, long now, List<String> names, List<?> arguments) {
        List<Object> all = new ArrayList<>(List.of(epoch, now));
        all.addAll(arguments);
        return session.run(script, limit, names, all);
    }
}
