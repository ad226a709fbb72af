package dev.respite.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;

/** What one command did, run in this JVM. */
record Run(int exitCode, String out, String err) {
    /** The project's root; tests run in the module's directory. */
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    static Run of(String... args) {
        return of(new byte[0], args);
    }

    static Run of(byte[] input, String... args) {
        return of(new ByteArrayInputStream(input), args);
    }

    static Run of(InputStream input, String... args) {
        InputStream realIn = System.in;
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        try {
            System.setIn(input);
            System.setOut(new PrintStream(out, true, UTF_8));
            System.setErr(new PrintStream(err, true, UTF_8));
            int exitCode = Examples.commandLine().execute(args);
            return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
        } finally {
            System.setIn(realIn);
            System.setOut(realOut);
            System.setErr(realErr);
        }
    }

    /** The rest of the first line that starts with a label. */
    String line(String label) {
        return out.lines()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst()
                .orElseThrow(() -> new AssertionError("No line starts with " + label + " in " + this));
    }

    /** The cells of a table's row, after the first. */
    List<String> row(String first) {
        return List.of(line(first + "  ").split(" {2,}", -1));
    }
}
