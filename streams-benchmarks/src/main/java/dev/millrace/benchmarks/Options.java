package dev.millrace.benchmarks;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The command line. */
final class Options {
    static final String USAGE = """
            Usage: ./benchmark [NAME...] [OPTION...]  with no name: rows further
                   ./benchmark broker                 runs a broker for --broker, until Ctrl-C

            Name a group, or some of its members.
              rows: %s
              further: %s
              search: %s
            Measurements in no group: %s

              --out DIRECTORY      where benchmark.md and benchmark.svg go (streams-benchmarks/target/results)
              --engines LIST       of millrace, kafka, kafka-tuned, bare and starter, with commas (all but starter)
              --runs N             runs of which the median is reported (3)
              --scale X            multiplies the size of every input (1)
              --seconds S          a run repeats its pass until it has measured this long (5)
              --warm-up S          how long an engine works before it is measured (20)
              --latency-seconds S  how long latency is measured (30)
              --broker HOST:PORT   uses a running broker, and the input already on it
              --set KEY=VALUE      a setting for Millrace; repeatable
              --jvm FLAG           a flag for each engine's JVM, in which {name} is the row and engine; repeatable
              --profile[=FORMAT]   runs async-profiler, into streams-benchmarks/target/profiles (html, or collapsed)
              --no-build           runs what was last built
            """.formatted(
                    Row.ALL.stream().map(Row::name).collect(joining(" ")),
                    Measurement.FURTHER.stream().map(Measurement::name).collect(joining(" ")),
                    Case.ALL.stream().map(Case::name).collect(joining(" ")),
                    Measurement.OTHERS.stream().map(Measurement::name).collect(joining(" ")));

    final Set<Row> rows = new LinkedHashSet<>();
    final List<Case> cases = new ArrayList<>();
    final List<Measurement> measurements = new ArrayList<>();
    final Set<Contender> contenders = EnumSet.complementOf(EnumSet.of(Contender.STARTER));
    final List<String> jvmFlags = new ArrayList<>();
    final Map<String, String> millraceSettings = new LinkedHashMap<>();
    boolean help;
    boolean brokerOnly;
    int runs = 3;
    double scale = 1;
    double seconds = 5;
    double warmUpSeconds = 20;
    double latencySeconds = 30;

    @Nullable
    String broker;

    @Nullable
    Path out;

    /** @throws IllegalArgumentException with a message for the user */
    Options(String... args) {
        for (Iterator<String> rest = List.of(args).iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            switch (argument) {
                case "--help", "-h" -> help = true;
                case "broker" -> brokerOnly = true;
                case "search" -> cases.addAll(Case.ALL);
                case "rows" -> rows.addAll(Row.ALL);
                case "further" -> measurements.addAll(Measurement.FURTHER);
                case "--out" -> out = Path.of(value(argument, rest));
                case "--engines" -> choose(value(argument, rest));
                case "--runs" -> runs = (int) number(argument, rest, 1);
                case "--scale" -> scale = number(argument, rest, 0.0001);
                case "--seconds" -> seconds = number(argument, rest, 0);
                case "--warm-up" -> warmUpSeconds = number(argument, rest, 0);
                case "--latency-seconds" -> latencySeconds = number(argument, rest, 1);
                case "--broker" -> broker = value(argument, rest);
                case "--jvm" -> jvmFlags.add(value(argument, rest));
                case "--set" -> set(value(argument, rest));
                default -> name(argument);
            }
        }
        if (rows.isEmpty() && cases.isEmpty() && measurements.isEmpty()) {
            rows.addAll(Row.ALL);
            measurements.addAll(Measurement.FURTHER);
        }
    }

    private void name(String name) {
        if (!(pick(name, Row.ALL, Row::name, rows)
                || pick(name, Case.ALL, Case::name, cases)
                || pick(name, Measurement.FURTHER, Measurement::name, measurements)
                || pick(name, Measurement.OTHERS, Measurement::name, measurements))) {
            throw new IllegalArgumentException("There is no row, case, measurement or option \"" + name + "\".");
        }
    }

    private void choose(String labels) {
        contenders.clear();
        for (String label : labels.split(",", -1)) {
            if (!pick(label, List.of(Contender.values()), Contender::label, contenders)) {
                throw new IllegalArgumentException("There is no engine \"" + label + "\".");
            }
        }
    }

    private void set(String setting) {
        String[] parts = setting.split("=", 2);
        if (parts.length < 2) {
            throw new IllegalArgumentException("--set is \"" + setting + "\". Give KEY=VALUE.");
        }
        millraceSettings.put(parts[0], parts[1]);
    }

    /** Adds what has this name to the chosen, and returns whether there is such a thing. */
    private static <T> boolean pick(String name, List<T> known, Function<T, String> nameOf, Collection<T> chosen) {
        List<T> found = known.stream()
                .filter(candidate -> nameOf.apply(candidate).equals(name))
                .toList();
        chosen.addAll(found);
        return !found.isEmpty();
    }

    private static String value(String option, Iterator<String> rest) {
        if (!rest.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value.");
        }
        return rest.next();
    }

    private static double number(String option, Iterator<String> rest, double least) {
        String text = value(option, rest);
        if (!text.matches("\\d*\\.?\\d+") || Double.parseDouble(text) < least) {
            throw new IllegalArgumentException("%s is \"%s\". Give a number from %s.".formatted(option, text, least));
        }
        return Double.parseDouble(text);
    }
}
