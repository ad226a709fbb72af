package dev.respite.jdbc;

import static dev.respite.spi.RowStore.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.respite.contract.RowStoreContract;
import dev.respite.spi.RowStore;
import dev.respite.spi.RowStore.Write;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** The contract, and what every SQL database must do beyond it. */
abstract class JdbcRowsContract extends RowStoreContract {
    static final Duration PATIENT = Duration.ofSeconds(30);

    private String url;

    /** The URL of a database with no tables. */
    abstract String newDatabase();

    /** A URL by which the same data can be read but not written. */
    abstract String readOnly(String url);

    String url() {
        if (url == null) {
            url = newDatabase();
        }
        return url;
    }

    @Override
    protected RowStore connect() {
        return connect(url());
    }

    static RowStore connect(String url) {
        return JdbcRows.connect(new OwnConnections(new JdbcUrl(url), PATIENT), PATIENT);
    }

    private static RowStore connect(DataSource dataSource) {
        return JdbcRows.connect(new BorrowedConnections(dataSource, PATIENT), PATIENT);
    }

    private JdbcTemplate sql() {
        return new JdbcTemplate(new DriverManagerDataSource(url()));
    }

    private HikariDataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url());
        pool.setMaximumPoolSize(3);
        return pool;
    }

    @Test
    void manyMayStartAtOnceOnAnEmptyDatabase() {
        String empty = newDatabase();

        List<CompletableFuture<Boolean>> starts = IntStream.range(0, 6)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> {
                            try (RowStore store = connect(empty)) {
                                return swap(store, app, announce("a", ABSENT, i + 1))
                                        .written();
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();

        assertThat(starts).map(CompletableFuture::join).containsOnlyOnce(true);
    }

    @Test
    void aWriteOutlivesTheRollbackOfItsCallersTransaction() {
        try (HikariDataSource pool = pool();
                RowStore store = connect(new TransactionAwareDataSourceProxy(pool))) {
            new TransactionTemplate(new DataSourceTransactionManager(pool)).executeWithoutResult(transaction -> {
                swap(store, app, put("a", ABSENT, 1, "kept"));
                assertThat(load("a")).containsExactly("a 1 kept");
                transaction.setRollbackOnly();
            });
        }

        assertThat(load("a")).containsExactly("a 1 kept");
    }

    @Test
    @SuppressWarnings("JUnitMethodInvoked") // Runs two tests of the contract again, on other connections.
    void aPoolMayHaveAutoCommitOffAndAStrictIsolation() {
        one.close();
        other.close();
        try (HikariDataSource pool = pool()) {
            pool.setAutoCommit(false);
            pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
            one = connect(pool);
            other = connect(pool);

            noSwapIsLostOrHalfMadeInARace();
            noChangeIsMissedWhileManyAppsWrite();
        }
    }

    @Test
    void expiredRowsAreDeleted() {
        for (String part : List.of("a", "b")) {
            write(IntStream.range(0, 700)
                    .mapToObj(i -> new Write(part + i, ABSENT, 1, new byte[0], Duration.ofMillis(1), false, false))
                    .toArray(Write[]::new));
        }
        write(put("lasting", ABSENT, 1, ""));
        until(() -> load("b699").isEmpty());

        await(other.changes(null));

        until(() -> sql().queryForList("SELECT row_key FROM respite_rows WHERE row_key NOT LIKE '% %'", String.class)
                .equals(List.of("lasting")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"DELETE FROM respite_rows", "DROP TABLE respite_rows"})
    void aLossOfTheDataIsAGap(String statement) {
        String cursor = await(other.changes(null)).next();

        sql().execute(statement);

        until(() -> await(other.changes(cursor).handle((changes, fault) -> fault == null && changes.gap())));
    }

    @Test
    void aDatabaseThatTakesNoWritesCanStillBeRead() {
        write(put("a", ABSENT, 1, ""));

        try (RowStore reader = connect(readOnly(url()))) {
            assertThatThrownBy(() -> swap(reader, app, put("a", 1, 2, ""))).hasMessageMatching("(?is).*read.?only.*");

            assertThat(swap(reader, app, put("a", ABSENT, 2, "")).current()).hasSize(1);
            assertThat(swap(reader, app, Write.check("a", 1)).written()).isTrue();
            assertThat(await(reader.changes(await(reader.changes(null)).next())).gap())
                    .isFalse();
        }
    }
}
