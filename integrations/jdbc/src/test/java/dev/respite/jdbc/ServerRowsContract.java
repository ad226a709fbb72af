package dev.respite.jdbc;

import static dev.respite.spi.RowStore.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.respite.spi.RowStore;
import dev.respite.testkit.DatabaseServer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a database with a server and users must do too. */
abstract class ServerRowsContract extends JdbcRowsContract {
    abstract DatabaseServer server();

    /** Makes a user with the password "hunter2", who may use this test's table but create none. Returns the name. */
    abstract String addUser();

    /** The URL as one that insists on TLS, which the test's server does not have. */
    abstract String withTls(String url);

    static void assumeInstalled(boolean installed) {
        assumeTrue(installed || Boolean.parseBoolean(System.getenv("CI")), "The server is not installed");
    }

    @Override
    String newDatabase() {
        return server().newDatabase();
    }

    private static String as(String user, String password, String url) {
        return url.replaceFirst("user=\\w+", "user=" + user + "&password=" + password);
    }

    @Test
    void aTableMadeByHandNeedsNoRightToCreateOne() {
        try (RowStore store = connect(as(addUser(), "hunter2", url()))) {
            assertThat(swap(store, app, announce("a", ABSENT, 1)).written()).isTrue();
        }
    }

    @Test
    void settingsThatCanNeverWorkAreErrorsThatLeaveOutThePassword() {
        String user = addUser();
        String right = as(user, "hunter2", url());

        for (String wrong : List.of(
                as(user, "hunter22", url()),
                withTls(right),
                right.replaceFirst("/\\w+\\?", "/missing?"),
                as(user, "hunter2", newDatabase()))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> connect(wrong))
                    .withMessageStartingWith("Cannot use the database with these settings: ")
                    .withMessageNotContaining("hunter2")
                    .withNoCause();
        }
    }

    @Test
    void aServerThatIsDownAtStartupIsUsedOnceItIsBack() {
        write(put("a", ABSENT, 1, "kept"));
        server().kill();

        try (RowStore store = connect()) {
            server().restart();

            assertThat(await(store.load(app, List.of("a")))).hasSize(1);
            until(() -> await(one.load(app, List.of("a")).handle((rows, fault) -> fault == null)));
        }
    }
}
