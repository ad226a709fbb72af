package dev.respite.redis;

import dev.respite.internal.rules.Reading;
import dev.respite.limit.Charge;
import dev.respite.limit.Charge.Receipt;

/** What the count script is told about one count: a JSON object, whose values are never a user's text. */
record Item(Charge charge, String json) {
    static Item of(Charge charge) {
        return of(charge, "");
    }

    /** With further members, each from {@link #member}. */
    static Item of(Charge charge, String members) {
        return new Item(
                charge,
                "{\"type\":\"" + charge.type() + '"'
                        + member("cost", charge.cost())
                        + member("limit", exact(charge.limit()))
                        + member("period", charge.period())
                        + member("resetAt", charge.resetAt())
                        + member("reserve", charge.reservePercent())
                        + members
                        + '}');
    }

    static Item of(Receipt receipt, long now) {
        return of(
                receipt.charge(),
                member("taken", receipt.taken())
                        + member("sentAt", receipt.sentAt())
                        + member("outcome", "\"" + receipt.outcome() + '"')
                        + reading(receipt, now, Long.MAX_VALUE));
    }

    /** The member for a receipt's reading, with no more left than {@code most}; or nothing if it has none. */
    static String reading(Receipt receipt, long now, long most) {
        Reading reading = receipt.reading();
        if (reading == null) {
            return "";
        }
        return member(
                "reading",
                "{\"resetAt\":" + reading.resetAt()
                        + member("earliest", receipt.earliestReset(reading, now))
                        + member("limit", exact(reading.limit()))
                        + member("remaining", exact(Math.min(reading.remaining(), most)))
                        + member("period", reading.period())
                        + member("sentAt", receipt.sentAt())
                        + member("cost", receipt.charge().cost())
                        + '}');
    }

    static String member(String name, Object value) {
        return ",\"" + name + "\":" + value;
    }

    private static long exact(long number) {
        return Math.min(number, Entry.MAX_NUMBER);
    }
}
