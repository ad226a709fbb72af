package dev.respite.jdbc;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.reflect.Proxy;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcUrlTest {
    @ParameterizedTest
    @CsvSource({
        "'', must start with",
        "postgres://me:hunter2@127.0.0.1/db, must start with",
        "jdbc:h2:mem:db;password=hunter2, must start with",
        "jdbc:postgresql://me:hunter2@127.0.0.1/db, go at the end",
        "jdbc:mariadb://me:hunter2@127.0.0.1/db, go at the end",
        "jdbc:mariadb://me:hunter2=x@127.0.0.1/db, go at the end",
        "jdbc:postgresql://127.0.0.1:port/db?password=hunter2, Check its form",
        "jdbc:postgresql://127.0.0.1/db?password=hunter2%, percent-encoded",
        "jdbc:mariadb://127.0.0.1:port/db?password=hunter2, port",
        "jdbc:mysql://127.0.0.1/db?password=hunter2, class path"
    })
    void aBadUrlIsAnErrorThatLeavesOutThePassword(String url, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JdbcRowsContract.connect(url))
                .withMessageContaining(reason)
                .withMessageNotContaining("hunter2")
                .withNoCause();
    }

    @Test
    void aServerWithoutTlsIsAnErrorInAnyLanguageAndOtherRejectionsAreOutages() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JdbcStore.of(rejecting("Der Server unterstützt SSL nicht.")))
                .withMessageContaining("SSL");
        JdbcStore.of(rejecting("Too many connections")).close();
    }

    private static DataSource rejecting(String message) {
        return (DataSource) Proxy.newProxyInstance(
                JdbcUrlTest.class.getClassLoader(), new Class<?>[] {DataSource.class}, (_, _, _) -> {
                    throw new SQLException(message, "08004");
                });
    }
}
