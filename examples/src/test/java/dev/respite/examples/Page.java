package dev.respite.examples;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A text file of the project. */
record Page(Path path) {
    /** The README and every page under docs. */
    static List<Page> manual() throws IOException {
        Stream<Page> readme =
                Stream.of(Run.ROOT.resolve("README.md")).filter(Files::exists).map(Page::new);
        return Stream.concat(readme, under("docs", "**.md").stream()).toList();
    }

    static List<Page> under(String folder, String glob) throws IOException {
        try (Stream<Path> paths = Files.walk(Run.ROOT.resolve(folder))) {
            return paths.filter(Run.ROOT.getFileSystem().getPathMatcher("glob:" + glob)::matches)
                    .map(Page::new)
                    .toList();
        }
    }

    /** The first group of every match. */
    static List<String> find(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    String text() {
        try {
            return Files.readString(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return Run.ROOT.relativize(path).toString();
    }
}
