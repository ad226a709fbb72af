package dev.respite.jdbc;

import static dev.respite.spi.RowStore.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.respite.spi.RowStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteTest extends JdbcRowsContract {
    @TempDir
    Path directory;

    @Override
    String newDatabase() {
        return "jdbc:sqlite:" + directory.resolve(UUID.randomUUID() + ".db");
    }

    @Override
    String readOnly(String url) {
        return url.replace("sqlite:", "sqlite:file:") + "?mode=ro";
    }

    @Test
    void aClosedStoreLeavesOneFile() {
        write(announce("a", ABSENT, 1));

        closeBoth();

        assertThat(directory.toFile().list()).hasSize(1);
    }

    @Test
    void aDatabaseInMemoryWorks() {
        try (RowStore store = connect(" JDBC:SQLite::memory: ")) {
            String cursor = await(store.changes(null)).next();
            swap(store, app, announce("a", ABSENT, 1));

            assertThat(await(store.changes(cursor)).changes()).hasSize(1);
        }
    }

    @Test
    void aFileThatCannotBeADatabaseIsAnErrorAtStartup() throws IOException {
        Path text = Files.writeString(directory.resolve("notes.txt"), "These are not the rows. ".repeat(50));

        for (Path file : List.of(text, directory, directory.resolve("missing/respite.db"))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> connect("jdbc:sqlite:" + file))
                    .withMessageStartingWith("Cannot use the database with these settings: ");
        }
    }
}
