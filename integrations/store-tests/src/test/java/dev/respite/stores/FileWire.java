package dev.respite.stores;

import com.zaxxer.hikari.HikariDataSource;
import dev.respite.jdbc.JdbcStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A pool of connections to an SQLite file, which stands for a disk that hangs or fails. */
final class FileWire extends Wire {
    private final HikariDataSource pool = new HikariDataSource() {
        @Override
        public Connection getConnection() throws SQLException {
            if (!lets()) {
                throw new SQLException("disk I/O error");
            }
            requests.incrementAndGet();
            return super.getConnection();
        }
    };

    FileWire(String url, Duration timeout) {
        pool.setJdbcUrl(url + "?journal_mode=WAL&synchronous=NORMAL&busy_timeout=20000");
        pool.setMinimumIdle(1);
        store = JdbcStore.builder(pool).timeout(timeout).build();
    }

    @Override
    public void close() {
        super.close();
        store.close();
        pool.close();
    }
}
