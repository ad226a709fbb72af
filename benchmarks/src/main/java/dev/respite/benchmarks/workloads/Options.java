package dev.respite.benchmarks.workloads;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The command line of {@link Workloads}. */
final class Options {
    static final String USAGE =
            """
            Usage: benchmarks/run workloads [NAME...] [OPTION...] [CHART.svg]

              NAME             a workload, or with a final * all that start so; all by default
              tuning           the sizes and seeds for developing an algorithm, in place of the published ones
              contenders=A,B   of %s
              workers=1,256    in place of each workload's own
              instances=8      guards that share one store
              max-wait=2       seconds for which a worker may wait, as in execute
              poll=10          seconds between the queue's looks for jobs that are due again
              size=N  seeds=1,2,3
            """.formatted(Stream.of(Contender.values()).map(Contender::option).collect(joining(", ")));

    private static final List<Integer> TUNING_SEEDS = List.of(1, 2);
    private static final List<Integer> REPORT_SEEDS = List.of(101, 102);

    private final List<String> names = new ArrayList<>();
    private List<Integer> workers = List.of();
    private List<Integer> seeds = List.of();
    private @Nullable Integer instances;
    private @Nullable Integer size;
    private Consumer<Scene> changes = _ -> {};
    private boolean tuning;
    private List<Contender> contenders = List.of(Contender.values());

    @Nullable
    Path chart;

    Options(String... arguments) {
        for (String argument : arguments) {
            String[] parts = argument.strip().toLowerCase(Locale.ROOT).split("=", 2);
            if (parts.length == 2) {
                set(parts[0], List.of(parts[1].split("\\s*,\\s*")));
            } else if (parts[0].endsWith(".svg")) {
                chart = Path.of(argument);
            } else if (parts[0].matches("-*help")) {
                throw new IllegalArgumentException("The workloads: "
                        + Workloads.ALL.stream().map(Workload::name).collect(joining(", ")));
            } else if (parts[0].equals("tuning")) {
                tuning = true;
            } else {
                names.add(parts[0]);
            }
        }
    }

    private void set(String option, List<String> values) {
        switch (option) {
            case "contenders" ->
                contenders = values.stream().map(Options::contender).toList();
            case "workers" -> workers = numbers(values);
            case "seeds" -> seeds = numbers(values);
            case "instances" -> instances = numbers(values).get(0);
            case "max-wait" -> change(values, (scene, time) -> scene.maxWait = time);
            case "poll" -> change(values, (scene, time) -> scene.poll = time);
            case "size" -> size = numbers(values).get(0);
            default -> throw new IllegalArgumentException("There is no option " + option);
        }
    }

    private void change(List<String> seconds, BiConsumer<Scene, Duration> setter) {
        Duration time = Duration.ofSeconds(numbers(seconds).get(0));
        changes = changes.andThen(scene -> setter.accept(scene, time));
    }

    private static List<Integer> numbers(List<String> values) {
        if (values.isEmpty() || !values.stream().allMatch(value -> value.matches("[1-9]\\d{0,8}"))) {
            throw new IllegalArgumentException("Expected whole numbers from 1, but got " + values);
        }
        return values.stream().map(Integer::valueOf).toList();
    }

    private static Contender contender(String option) {
        return Stream.of(Contender.values())
                .filter(contender -> contender.option().equals(option))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no contender " + option));
    }

    List<Workload> choose(List<Workload> all) {
        return (names.isEmpty() ? all.stream() : names.stream().flatMap(name -> named(name, all).stream()))
                .map(workload -> instances == null ? workload : workload.withInstances(instances))
                .map(workload -> workload.changing(changes))
                .flatMap(workload -> workers.isEmpty()
                        ? Stream.of(workload)
                        : workers.stream().map(workload::withWorkers))
                .toList();
    }

    private static List<Workload> named(String name, List<Workload> all) {
        List<Workload> found = all.stream()
                .filter(workload -> name.endsWith("*")
                        ? workload.name().startsWith(name.substring(0, name.length() - 1))
                        : workload.name().equals(name))
                .toList();
        if (found.isEmpty()) {
            throw new IllegalArgumentException("There is no workload " + name + ". There are "
                    + all.stream().map(Workload::name).collect(joining(", ")));
        }
        return found;
    }

    Comparison run(Workload workload) {
        int ownSize = tuning ? workload.tuningSize() : workload.reportSize();
        List<Integer> ownSeeds = tuning ? TUNING_SEEDS : REPORT_SEEDS;
        return Comparison.run(workload, size == null ? ownSize : size, seeds.isEmpty() ? ownSeeds : seeds, contenders);
    }
}
