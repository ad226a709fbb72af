package dev.respite.api;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** A module whose jar users depend on. */
record PublishedModule(String artifact, Path folder) {
    private static final Pattern WELL_KNOWN_PACKAGE =
            Pattern.compile("\\bjava\\.(lang|time|util(\\.function|\\.concurrent)?)\\.(?=[A-Z])");

    /** Every module of the build that has code and is installed. */
    static List<PublishedModule> all() {
        Path root = Path.of("..");
        return elements("module", root).stream()
                .map(root::resolve)
                .filter(folder -> Files.isDirectory(folder.resolve("src/main/java")))
                .filter(folder -> !elements("maven.install.skip", folder).contains("true"))
                // The first artifactId is the parent's.
                .map(folder ->
                        new PublishedModule(elements("artifactId", folder).get(1), folder))
                .toList();
    }

    private static List<String> elements(String name, Path folder) {
        try {
            return Pattern.compile("<" + name + ">(.*?)<")
                    .matcher(Files.readString(folder.resolve("pom.xml")))
                    .results()
                    .map(found -> found.group(1))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each public type outside the internal packages, followed by its public and protected members in sorted order. */
    List<String> api() throws IOException {
        Path classes = folder.resolve("target/classes");
        List<String> api = new ArrayList<>();
        Set<String> visible = new HashSet<>();
        for (String type : types(classes)) {
            int nested = type.lastIndexOf('$');
            List<String> lines = javap(classes.resolve(type + ".class"));
            if (lines.get(0).startsWith("public ") && (nested < 0 || visible.contains(type.substring(0, nested)))) {
                visible.add(type);
                api.add(lines.get(0).replace(" {", ""));
                lines.stream().filter(line -> line.startsWith("  ")).sorted().forEach(api::add);
            }
        }
        return api;
    }

    /** Sorted, so that a type comes before those nested in it. */
    private static List<String> types(Path classes) throws IOException {
        try (Stream<Path> files = Files.walk(classes)) {
            return files.map(file -> classes.relativize(file).toString().replace('\\', '/'))
                    .filter(name ->
                            name.endsWith(".class") && !name.contains("/internal/") && !name.endsWith("-info.class"))
                    .map(name -> name.substring(0, name.length() - ".class".length()))
                    .sorted()
                    .toList();
        }
    }

    private static List<String> javap(Path file) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        if (ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-protected", "-constants", file.toString())
                != 0) {
            throw new IllegalStateException(text.toString());
        }
        // Whether a method is synchronized is no part of its contract.
        return WELL_KNOWN_PACKAGE
                .matcher(text.toString().replace("synchronized ", ""))
                .replaceAll("")
                .lines()
                .filter(line -> !line.startsWith("Compiled from"))
                .toList();
    }

    @Override
    public String toString() {
        return artifact;
    }
}
