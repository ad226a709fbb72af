package dev.respite.benchmarks.workloads;

/** A range in which a guard's figure should lie. */
record Target(Figure figure, double least, double most) {

    boolean isMetBy(double value) {
        return least <= value && value <= most;
    }

    @Override
    public String toString() {
        if (most == Double.POSITIVE_INFINITY) {
            return figure.name() + " ≥ " + figure.format(least);
        }
        return figure.name() + (least > 0 ? " from " + figure.format(least) + " to " : " ≤ ") + figure.format(most);
    }
}
