package dev.respite.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The real scripts in a scratch project. Maven cannot run inside its own build, so it and java are stand-ins. */
@DisabledOnOs(OS.WINDOWS)
class RunScriptTest {
    @TempDir
    Path scratch;

    private Path project;

    @BeforeEach
    void layOut() throws IOException {
        project = scratch.resolve("my project");
        for (String script : List.of("examples/run", "examples/launch.sh", "examples/pom.xml")) {
            write(project.resolve(script), Files.readString(Run.ROOT.resolve(script)));
        }
        write(scratch.resolve("input"), "typed");
        write(scratch.resolve("bin/mvn"), """
                #!/bin/sh
                cat
                echo chatter
                [ ! -e broken ] || exit 1
                mkdir -p examples/target/classes
                printf %s "$PWD/examples/pom.xml" >examples/target/run.classpath
                """);
        write(scratch.resolve("jdk/bin/java"), """
                #!/bin/sh
                shift 2
                printf '%s|' "$@" "$(cat)" "$(pwd -P)"
                """);
    }

    @Test
    void theProgramGetsTheCallersArgumentsInputAndDirectory() throws Exception {
        String seen = "dev.respite.examples.Examples|explain|a file|typed|" + scratch.toRealPath() + "|";
        assertThat(run("explain", "a file")).isEqualTo(new Run(0, seen, "Building examples ...\n"));
    }

    @Test
    void itBuildsAgainOnlyAfterASourceHasChanged() throws Exception {
        Path source = project.resolve("core/src/main/java/A.java");
        write(source, "one");
        assertThat(run("demo").err()).startsWith("Building");
        assertThat(run("demo").err()).isEmpty();
        write(source, "two");
        assertThat(run("demo").err()).startsWith("Building");
        Files.delete(source);
        assertThat(run("demo").err()).startsWith("Building");
    }

    @Test
    void aFailedBuildShowsItsOutputAndRunsNothing() throws Exception {
        write(project.resolve("broken"), "");
        assertThat(run("demo")).isEqualTo(new Run(1, "", "Building examples ...\nchatter\n"));
    }

    @Test
    void noCommandOrAnUnknownOneGetsTheUsage() throws Exception {
        assertThat(run().err()).startsWith("Usage:");
        Run unknown = run("demos");
        assertThat(unknown.exitCode()).isEqualTo(2);
        assertThat(unknown.err()).contains("Unknown command: demos", "scheduler");
    }

    private Run run(String... args) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("bash", "my project/examples/run"));
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(scratch.toFile())
                .redirectInput(scratch.resolve("input").toFile());
        builder.environment().merge("PATH", scratch.resolve("bin") + ":", (path, bin) -> bin + path);
        builder.environment().put("JAVA_HOME", scratch.resolve("jdk").toString());
        builder.environment().remove("JAVA_OPTS");
        Process process = builder.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), out, err);
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
    }
}
