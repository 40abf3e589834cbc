package dev.millrace.verification.differential.millrace;

import dev.millrace.streams.kstream.KStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The programs by name. Each operator is a program alone, and a link of the random chains. */
public final class Catalog {
    /** The program whose operators the seed draws. */
    public static final String CHAIN = "chain";

    /** Kafka Streams' optimizer moves a repartition above these, though they change keys or the values' type. */
    private static final Pattern UNSAFE_TO_MOVE = Pattern.compile("process.*|global.*|suppress s.*");

    private static final Map<String, Operator> OPERATORS = new LinkedHashMap<>();
    private static final Map<String, Consumer<Scene>> PROGRAMS = new LinkedHashMap<>();
    private static final Map<String, Consumer<Scene>> MISTAKES = new LinkedHashMap<>();

    static {
        Stateless.define(OPERATORS::put);
        Stateful.define(OPERATORS::put);
        Tables.define(OPERATORS::put);
        Windowing.define(OPERATORS::put);
        Joins.define(OPERATORS::put);
        OPERATORS.forEach((name, operator) -> PROGRAMS.put(name, s -> s.out(operator.apply(s, s.stream("a")))));
        Shapes.define(PROGRAMS::put);
        Tables.defineWhole(PROGRAMS::put);
        Windowing.defineWhole(PROGRAMS::put);
        Joins.defineWhole(PROGRAMS::put);
        Processors.define(PROGRAMS::put);
        Configured.define(PROGRAMS::put);
        Partitioners.define(PROGRAMS::put);
        Failures.define(PROGRAMS::put);
        Mistakes.define(MISTAKES::put);
    }

    private Catalog() {}

    public static List<String> programs() {
        return List.copyOf(PROGRAMS.keySet());
    }

    /** Returns the programs that no engine can run. */
    public static List<String> mistakes() {
        return List.copyOf(MISTAKES.keySet());
    }

    static Consumer<Scene> program(String name) {
        return name.equals(CHAIN) ? Catalog::chain : PROGRAMS.getOrDefault(name, MISTAKES.get(name));
    }

    /** Most links follow the last one, and some branch off an earlier one. */
    private static void chain(Scene s) {
        List<Operator> operators = OPERATORS.keySet().stream()
                .filter(name -> !s.optimized() || !UNSAFE_TO_MOVE.matcher(name).matches())
                .map(OPERATORS::get)
                .toList();
        List<KStream<String, String>> streams = new ArrayList<>(List.of(s.stream("a")));
        for (int links = 2 + s.below(5); links > 0; links--) {
            KStream<String, String> input = streams.get(streams.size() - 1);
            if (s.oneIn(5)) {
                s.out(input);
                input = s.anyOf(streams);
            }
            streams.add(s.anyOf(operators).apply(s, input));
        }
        s.out(streams.get(streams.size() - 1));
    }
}
