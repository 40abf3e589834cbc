package dev.millrace.streams.internal.dsl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.plan.Draft;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.Branched;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.ForeachAction;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Printed;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.processor.TopicNameExtractor;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the DSL's option objects, whose fields the API keeps protected. */
final class Options {
    private Options() {}

    static @Nullable String nameOf(Named named) {
        return new OfNamed(named).given();
    }

    /** The name, once it is known to be legal. */
    static @Nullable String checked(@Nullable String name) {
        return name == null ? null : nameOf(Named.as(name));
    }

    private static final class OfNamed extends Named {
        OfNamed(Named named) {
            super(named);
        }

        @Nullable
        String given() {
            return name;
        }
    }

    static final class OfConsumed<K extends @Nullable Object, V extends @Nullable Object> extends Consumed<K, V> {
        OfConsumed(Consumed<K, V> consumed) {
            super(consumed);
        }

        @Nullable
        String name() {
            return checked(processorName);
        }

        SerdePair serdes() {
            return SerdePair.of(keySerde, valueSerde);
        }

        Draft.Source source(String name, Set<String> topics, @Nullable Pattern pattern, SerdePair serdes) {
            return new Draft.Source(name, Origin.ofCaller(), topics, pattern, serdes, timestampExtractor, resetPolicy);
        }
    }

    static final class OfProduced<K extends @Nullable Object, V extends @Nullable Object> extends Produced<K, V> {
        OfProduced(Produced<K, V> produced) {
            super(produced);
        }

        Draft.Sink sink(Flow input, @Nullable String topic, @Nullable TopicNameExtractor<K, V> extractor) {
            SerdePair serdes = SerdePair.of(keySerde, valueSerde)
                    .orTopic(topic == null ? Set.of() : Set.of(topic))
                    .or(input.serdes());
            return new Draft.Sink(
                    input.graph().name("KSTREAM-SINK", checked(processorName)),
                    Origin.ofCaller(),
                    List.of(input.node()),
                    topic,
                    extractor,
                    serdes,
                    partitioner,
                    true);
        }
    }

    static final class OfGrouped<K extends @Nullable Object, V extends @Nullable Object> extends Grouped<K, V> {
        OfGrouped(Grouped<K, V> grouped) {
            super(grouped);
        }

        @Nullable
        String name() {
            return checked(name);
        }

        SerdePair serdes() {
            return SerdePair.of(keySerde, valueSerde);
        }
    }

    static final class OfJoined<K extends @Nullable Object, V extends @Nullable Object, T extends @Nullable Object>
            extends Joined<K, V, T> {
        OfJoined(Joined<K, V, T> joined) {
            super(joined);
        }

        @Nullable
        String name() {
            return checked(name);
        }

        @Nullable
        Duration grace() {
            return gracePeriod;
        }

        SerdePair streamSerdes() {
            return SerdePair.of(keySerde, leftValueSerde);
        }
    }

    static final class OfRepartitioned<K extends @Nullable Object, V extends @Nullable Object>
            extends Repartitioned<K, V> {
        OfRepartitioned(Repartitioned<K, V> repartitioned) {
            super(repartitioned);
        }

        Flow apply(Flow input) {
            if (numberOfPartitions != null && numberOfPartitions < 1) {
                throw new IllegalArgumentException(
                        "A repartition topic needs at least 1 partition, but was given " + numberOfPartitions + ".");
            }
            SerdePair given = SerdePair.of(keySerde, valueSerde);
            Repartition repartition = Repartition.named(
                    requireNonNullElseGet(checked(name), () -> input.graph().nextName("KSTREAM-REPARTITION")),
                    input.graph());
            input.graph().roles().repartition(repartition.topic());
            Flow output = repartition.apply(
                    input,
                    given,
                    new SerdePair(
                            input.serdes().key().belowDefault(), input.serdes().value()),
                    partitioner,
                    numberOfPartitions == null ? OptionalInt.empty() : OptionalInt.of(numberOfPartitions));
            return output.with(output.serdes().or(input.serdes()));
        }
    }

    static final class OfPrinted<K extends @Nullable Object, V extends @Nullable Object> extends Printed<K, V> {
        OfPrinted(Printed<K, V> printed) {
            super(printed);
        }

        @Nullable
        String name() {
            return checked(processorName);
        }

        ForeachAction<K, V> action(String defaultLabel) {
            PrintStream out = new PrintStream(outputStream, true, UTF_8);
            String prefix = "[" + requireNonNullElse(label, defaultLabel) + "]: ";
            return (key, value) -> out.println(prefix + mapper.apply(key, value));
        }
    }

    static final class OfBranched<K extends @Nullable Object, V extends @Nullable Object> extends Branched<K, V> {
        OfBranched(Branched<K, V> branched) {
            super(branched);
        }

        @Nullable
        String name() {
            return name;
        }

        /** What goes into the map of branches, if anything. */
        @Nullable
        KStream<K, V> chain(KStream<K, V> branch) {
            if (chainConsumer != null) {
                chainConsumer.accept(branch);
                return null;
            }
            return chainFunction == null ? branch : chainFunction.apply(branch);
        }
    }
}
