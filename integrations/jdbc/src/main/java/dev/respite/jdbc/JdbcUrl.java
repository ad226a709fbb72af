package dev.respite.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A database's URL. Its passwords are taken out and given to the driver apart, because drivers quote URLs in their errors
 * and logs.
 */
final class JdbcUrl {
    private static final Pattern SCHEME = Pattern.compile("(?i)jdbc:(postgresql|mariadb|mysql|sqlite):");
    private static final Pattern PASSWORD = Pattern.compile("(?i)(?<=[?&;])(\\w*password\\d?)=([^&]*)&?");
    private static final Pattern USER_BEFORE_HOST = Pattern.compile("//([^=]*|[^?]*)@");

    private final String scheme;
    private final String url;
    private final Properties passwords = new Properties();
    private final Driver driver;

    /** @throws IllegalArgumentException with a message that leaves out the password */
    JdbcUrl(String text) {
        Matcher start = SCHEME.matcher(text.strip());
        if (!start.lookingAt()) {
            throw invalid("it must start with jdbc:postgresql:, jdbc:mariadb: or jdbc:sqlite:");
        }
        scheme = start.group(1).toLowerCase(Locale.ROOT);
        String rest = text.strip().substring(start.end());
        if (!isSqlite()) {
            rest = takePasswords(rest);
            if (USER_BEFORE_HOST.matcher(rest).find()) {
                throw invalid("the user and password go at the end, as in //host/database?user=name&password=secret");
            }
        }
        url = "jdbc:" + scheme + ":" + rest;
        try {
            driver = DriverManager.getDriver(url);
        } catch (SQLException e) {
            throw invalid("no driver accepts it. Check its form, and that " + artifact() + " is on the class path");
        }
        try {
            // MariaDB's driver accepts any URL of its scheme, and parses it only when asked something.
            driver.getPropertyInfo(url, new Properties());
        } catch (SQLException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
    }

    private String takePasswords(String rest) {
        Matcher found = PASSWORD.matcher(rest);
        while (found.find()) {
            String name = found.group(1).equalsIgnoreCase("password") ? "password" : found.group(1);
            try {
                // MariaDB's driver alone takes a value as it stands.
                passwords.put(
                        name, scheme.equals("mariadb") ? found.group(2) : URLDecoder.decode(found.group(2), UTF_8));
            } catch (IllegalArgumentException e) {
                throw invalid("its password must be percent-encoded");
            }
        }
        return found.replaceAll("").replaceFirst("[?&;]$", "");
    }

    private String artifact() {
        return switch (scheme) {
            case "postgresql" -> "org.postgresql:postgresql";
            case "sqlite" -> "org.xerial:sqlite-jdbc";
            case "mysql" -> "com.mysql:mysql-connector-j";
            default -> "org.mariadb.jdbc:mariadb-java-client";
        };
    }

    private static IllegalArgumentException invalid(String reason) {
        return new IllegalArgumentException("The JDBC URL is not valid: " + reason);
    }

    boolean isSqlite() {
        return scheme.equals("sqlite");
    }

    /** A timeout that the URL sets is obeyed in place of the patience. */
    Connection connect(Duration patience) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(passwords);
        if (!isSqlite()) {
            String timeout = Long.toString(scheme.equals("postgresql") ? patience.toSeconds() : patience.toMillis());
            properties.put("connectTimeout", timeout);
            properties.put("socketTimeout", timeout);
        } else if (!sets("busy_timeout")) {
            properties.put("busy_timeout", Long.toString(patience.toMillis()));
        }
        return driver.connect(url, properties);
    }

    boolean sets(String option) {
        return url.contains(option + "=");
    }
}
