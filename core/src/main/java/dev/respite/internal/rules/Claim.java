package dev.respite.internal.rules;

import dev.respite.http.Call;

/**
 * A call's draw on one count of a budget. It holds for any account.
 *
 * @param slot which of the budget's windows this is, where a platform reports several
 * @param price the platform's own price for the call
 */
public record Claim(BudgetSpec spec, int slot, Terms terms, String bucket, int price) {
    /** A claim in no bucket and at no price yet. */
    static Claim on(BudgetSpec spec, int slot) {
        return new Claim(spec, slot, spec.terms(slot), "", 0);
    }

    /** This claim in one bucket, for which the platform may publish a size of its own. */
    Claim in(String name, int callPrice) {
        return new Claim(spec, slot, terms.documenting(spec.documentedLimit(slot, name)), name, callPrice);
    }

    /** The budget's name. */
    public String budget() {
        return spec.name();
    }

    /** The count's name, which is unique within the bucket. */
    public String count() {
        return terms.name();
    }

    public boolean appWide() {
        return spec.isAppWide();
    }

    /** The price, or the call's own where the budget counts points and not requests. */
    public int cost(Call call) {
        return spec.isWeighted() ? call.cost().orElse(price) : price;
    }
}
