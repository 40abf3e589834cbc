package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.Transcript.show;
import static dev.millrace.verification.differential.millrace.Scene.dice;

import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.kstream.TableJoined;
import dev.millrace.streams.processor.StreamPartitioner;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.header.Headers;

/** Programs with partitioners that note what they are asked, and choose the one partition, none, or the default. */
final class Partitioners {
    private Partitioners() {}

    static void define(BiConsumer<String, Consumer<Scene>> add) {
        add.accept("partitioned sink", s -> s.stream("a").to("out", Produced.streamPartitioner(new Noting<>(s, true))));
        add.accept(
                "partitioned repartition",
                s -> s.out(s.stream("a")
                        .repartition(Repartitioned.<String, String>streamPartitioner(new Noting<>(s, true))
                                .withNumberOfPartitions(1))));
        add.accept(
                "partitioned sink of a topology",
                s -> s.topology()
                        .addSource("source", "a")
                        .addSink("sink", "out", new Noting<String>(s, true), "source"));
        add.accept(
                "partitioned foreign-key join",
                s -> s.out(s.builder
                        .<String, String>table("a")
                        .leftJoin(
                                s.table(),
                                (String value) -> "ab".substring(dice(3, value)),
                                Stateful.JOINER,
                                TableJoined.<String, String>as("join")
                                        .withPartitioner(new Noting<>(s, false))
                                        .withOtherPartitioner(new Noting<>(s, false)))
                        .toStream()));
    }

    private record Noting<V>(Scene s, boolean drops) implements StreamPartitioner<String, V> {
        @Override
        @SuppressWarnings({"deprecation", "removal"}) // It is the one that has to be implemented.
        public Optional<Set<Integer>> partitions(String topic, String key, V value, int count) {
            throw new AssertionError("The method with headers comes first.");
        }

        @Override
        public Optional<Set<Integer>> partitions(String topic, String key, V value, Headers headers, int count) {
            s.note("partitioners", topic, key, value, show(headers), count);
            return switch (dice(drops ? 3 : 2, key, value)) {
                case 0 -> Optional.of(Set.of(0));
                case 1 -> Optional.empty();
                default -> Optional.of(Set.of());
            };
        }
    }
}
