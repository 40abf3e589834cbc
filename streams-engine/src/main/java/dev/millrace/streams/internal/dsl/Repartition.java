package dev.millrace.streams.internal.dsl;

import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.processor.StreamPartitioner;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of a trip through an internal topic: a filter of null keys, a sink and a source. */
record Repartition(String topic, String sink, String filter, String source) {
    private static final String SUFFIX = "-repartition";
    private static final Pattern GENERATED = Pattern.compile("KSTREAM.*-[0-9]{10}");

    /** Uses up three indexes, whether or not the result is {@linkplain #apply applied}. */
    static Repartition named(String base, Graph graph) {
        String topic = base.endsWith(SUFFIX) ? base : base + SUFFIX;
        Repartition generated = new Repartition(
                topic,
                graph.nextName("KSTREAM-SINK"),
                graph.nextName("KSTREAM-FILTER"),
                graph.nextName("KSTREAM-SOURCE"));
        return GENERATED.matcher(base).matches() ? generated : of(topic);
    }

    static Repartition of(String topic) {
        return new Repartition(topic, topic + "-sink", topic + "-filter", topic + "-source");
    }

    /** Adds one that the user did not ask for, and that may so be merged with others. */
    Flow apply(Flow input, SerdePair given, SerdePair inherited) {
        Flow output = apply(input, given, inherited, null, OptionalInt.empty());
        input.graph().merger().mayMove(this, output.serdes());
        return output;
    }

    Flow apply(
            Flow input,
            SerdePair given,
            SerdePair inherited,
            @Nullable StreamPartitioner<?, ?> partitioner,
            OptionalInt partitions) {
        Graph graph = input.graph();
        SerdePair serdes = given.orTopic(Set.of(topic)).or(inherited);
        Operator<Object, Object, Object, Object> nullKeys = context -> {
            Step<Object, Object> next = context.downstream();
            return graph.keepsNullKeys(filter)
                    ? next
                    : (key, value, timestamp, headers) -> {
                        if (key != null) {
                            next.accept(key, value, timestamp, headers);
                        } else {
                            context.dropped(DropReason.NULL_KEY);
                        }
                    };
        };
        graph.addProcessor(filter, List.of(input.node()), nullKeys);
        return graph.through(topic, sink, source, List.of(filter), serdes, partitioner, partitions);
    }
}
