package dev.respite.examples.queue;

/** The nth post of one of a tenant's accounts. Its text is its job's id and payload too. */
record Post(String tenant, String account, int number) {
    static Post parse(String text) {
        String[] parts = text.split(" ", -1);
        return new Post(parts[0], parts[1], Integer.parseInt(parts[2]));
    }

    String text() {
        return tenant + " " + account + " " + number;
    }
}
