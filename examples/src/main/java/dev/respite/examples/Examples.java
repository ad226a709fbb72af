package dev.respite.examples;

import dev.respite.examples.demo.Demo;
import dev.respite.examples.explain.Explain;
import dev.respite.examples.queue.QueueDemo;
import dev.respite.examples.scheduler.SimulatedDay;
import java.io.File;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The commands behind {@code examples/run}. */
@Command(
        name = "examples/run",
        subcommands = {Demo.class, Explain.class, QueueDemo.class, SimulatedDay.class})
public final class Examples {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private Examples() {}

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    /** Bad arguments and bad input get one line on standard error, and exit code 2. */
    static CommandLine commandLine() {
        return new CommandLine(new Examples()).setExpandAtFiles(false).setParameterExceptionHandler((problem, args) -> {
            // A URL given in the wrong place is quoted back, and may hold a token.
            String message = String.valueOf(problem.getMessage());
            for (String argument : args) {
                if (argument.contains("://")) {
                    message = message.replace(argument, "<URL>").replace(new File(argument).getPath(), "<URL>");
                }
            }
            problem.getCommandLine().getErr().println(Text.printable(message));
            return ExitCode.USAGE;
        });
    }
}
