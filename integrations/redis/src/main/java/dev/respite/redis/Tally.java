package dev.respite.redis;

import static dev.respite.redis.Item.member;
import static java.util.stream.Collectors.joining;

import dev.respite.internal.rules.CountType;
import dev.respite.internal.rules.Reading;
import dev.respite.limit.Charge;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one instance remembers of a shared count: its own share, to give back to a Redis that has missed or lost it, and
 * the last total it saw, to go on from without Redis. {@link SharedCounts} holds its lock around every method.
 */
abstract sealed class Tally {
    final Charge charge;

    /** The last state seen, when, and by which step; replies are handled in no fixed order. */
    CountState seen = new CountState(0, 0, 0, 0, 0, false);

    private long seenAt;
    private long seenBy;
    private boolean adopted = true;

    private Tally(Charge charge) {
        this.charge = charge;
    }

    static Tally of(Charge charge) {
        return switch (charge.type()) {
            case SLIDING -> new Sliding(charge);
            case DAILY -> new Daily(charge);
            case REPORTED -> new Reported(charge);
            case USAGE -> throw new IllegalArgumentException("Usage is not shared");
        };
    }

    /** Notes a charge, of which Redis has heard or not. */
    abstract void took(Charge taken, long now, boolean shared);

    abstract void settled(Receipt receipt, long now, boolean shared);

    /** What Redis needs to restore this share. Sending one again never counts less than was spent. */
    abstract Item restoration(Ledger local, long now);

    /** When there is nothing left to restore. */
    abstract long expiresAt();

    void saw(CountState state, long step, long now) {
        if (step > seenBy) {
            seen = state;
            seenAt = now;
            seenBy = step;
            adopted = charge.type() == CountType.REPORTED;
        }
    }

    /** Adds to the local count what the other instances had spent, as if they had spent it when it was last seen. */
    void adopt(Ledger local, long now) {
        if (!adopted && now < seenExpiresAt()) {
            long others = seen.used() - level(local, now).used();
            if (others > 0) {
                int cost = (int) Math.min(others, Integer.MAX_VALUE);
                Charge theirs = new Charge(
                        charge.counter(),
                        charge.type(),
                        cost,
                        charge.limit(),
                        charge.period(),
                        charge.resetAt(),
                        false,
                        0);
                local.take(List.of(theirs), Ledger.Mode.FORCE, seenAt).join();
            }
        }
        adopted = true;
    }

    Ledger.Level level(Ledger local, long now) {
        return local.read(List.of(charge), now).join().get(0);
    }

    long seenExpiresAt() {
        return Math.max(charge.resetAt(), seenAt + charge.period());
    }

    private static final class Sliding extends Tally {
        private final NavigableMap<Long, Long> costByExpiry = new TreeMap<>();

        Sliding(Charge charge) {
            super(charge);
        }

        @Override
        void took(Charge taken, long now, boolean shared) {
            costByExpiry.headMap(now, true).clear();
            costByExpiry.merge(now + taken.period(), (long) taken.cost(), Long::sum);
        }

        @Override
        void settled(Receipt receipt, long now, boolean shared) {
            Charge taken = receipt.charge();
            costByExpiry.computeIfPresent(
                    receipt.sentAt() + taken.period(),
                    (expiry, cost) -> cost > taken.cost() ? cost - taken.cost() : null);
            if (receipt.outcome() != Outcome.NOT_SENT) {
                took(taken, Math.max(now, receipt.sentAt()), shared);
            }
        }

        @Override
        Item restoration(Ledger local, long now) {
            String log = costByExpiry.tailMap(now, false).entrySet().stream()
                    .map(own -> "[" + own.getKey() + ',' + own.getValue() + ']')
                    .collect(joining(",", "[", "]"));
            return Item.of(charge, member("log", log));
        }

        @Override
        long expiresAt() {
            return Math.max(seenExpiresAt(), costByExpiry.isEmpty() ? 0 : costByExpiry.lastKey());
        }
    }

    /** Of one day. */
    private static final class Daily extends Tally {
        private long unshared;

        Daily(Charge charge) {
            super(charge);
        }

        @Override
        void took(Charge taken, long now, boolean shared) {
            unshared += shared ? 0 : taken.cost();
        }

        @Override
        void settled(Receipt receipt, long now, boolean shared) {
            if (!shared
                    && receipt.outcome() == Outcome.NOT_SENT
                    && receipt.charge().resetAt() == charge.resetAt()) {
                unshared -= receipt.charge().cost();
            }
        }

        /** The unshared part is sent once. From then on it is in the total, which is only ever a floor. */
        @Override
        Item restoration(Ledger local, long now) {
            Item item = Item.of(
                    charge, member("seen", seen.used()) + member("id", seen.id()) + member("unshared", unshared));
            seen = new CountState(0, Math.max(0, seen.used() + unshared), 0, seen.resetAt(), seen.id(), false);
            unshared = 0;
            return item;
        }

        @Override
        long expiresAt() {
            return charge.resetAt();
        }
    }

    private static final class Reported extends Tally {
        private long flying;
        private long lastTake;
        private long resetAt;

        /** The reply that told of the latest window, and when it came. */
        private @Nullable Receipt reply;

        private long repliedAt;

        Reported(Charge charge) {
            super(charge);
        }

        @Override
        void took(Charge taken, long now, boolean shared) {
            flying = (now < expiresAt() ? flying : 0) + taken.cost();
            lastTake = now;
        }

        @Override
        void settled(Receipt receipt, long now, boolean shared) {
            flying = Math.max(0, flying - (receipt.taken() ? receipt.charge().cost() : 0));
            Reading latest = receipt.reading();
            if (latest != null && latest.resetAt() > now && latest.resetAt() >= resetAt) {
                reply = receipt;
                repliedAt = now;
                resetAt = latest.resetAt();
            }
        }

        /** One reply can overstate what is left, so the local count, which has heard them all, caps it. */
        @Override
        Item restoration(Ledger local, long now) {
            Ledger.Level level = level(local, now);
            long left = level.limit() > 0 ? Math.max(0, level.limit() - level.used() + flying) : Long.MAX_VALUE;
            String reading = reply == null ? "" : Item.reading(reply, repliedAt, left);
            return Item.of(charge, member("flying", flying) + member("lastTake", lastTake) + reading);
        }

        @Override
        long expiresAt() {
            return Math.max(resetAt, lastTake + Hold.LEASE);
        }
    }
}
