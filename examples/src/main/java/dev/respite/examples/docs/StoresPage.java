package dev.respite.examples.docs;

import dev.respite.Guard;
import dev.respite.jdbc.JdbcStore;
import dev.respite.limit.Store;
import dev.respite.platform.Platforms;
import dev.respite.spi.RowStore;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** The snippets of docs/stores.md. */
final class StoresPage {
    private StoresPage() {}

    static void cron(Consumer<Guard> job) {
        try (JdbcStore store = JdbcStore.connect("jdbc:sqlite:respite.db")) {
            Guard guard = Guard.builder(Platforms.YOUTUBE)
                    .budget("units", 10_000)
                    .store(store)
                    .build();
            job.accept(guard);
        }
    }

    static Guard pods(DataSource dataSource) {
        JdbcStore store = JdbcStore.of(dataSource);
        Guard guard = Guard.builder(Platforms.META).name("meta").store(store).build();
        return guard;
    }

    static Store own(RowStore rows) {
        Store store = Store.on(rows);
        return store;
    }
}
