package dev.millrace.benchmarks.millrace;

import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Progress;
import dev.millrace.benchmarks.pass.View;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.state.KeyValueStore;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;

/**
 * A topology in the making, and the parts that all programs share. Each program ticks once for a record of the stream,
 * in its last sub-topology: inside a function that it needs anyway where there is one, and otherwise in a {@code peek}.
 */
abstract class Sketch {
    static final Serde<String> STRING = Serdes.String();
    static final Duration MINUTE = Duration.ofMinutes(1);
    static final Duration TEN_SECONDS = Duration.ofSeconds(10);

    final StreamsBuilder builder = new StreamsBuilder();
    final Job job;
    final Progress progress;

    Sketch(Job job, Progress progress) {
        this.job = job;
        this.progress = progress;
    }

    final Topology build(Runnable program) {
        program.run();
        return builder.build();
    }

    final KStream<String, String> stream(int input) {
        return builder.stream(job.inputs().get(input), Consumed.with(STRING, STRING));
    }

    /** With its cache on, Kafka Streams would sit idle until its next commit let the last rows into a repartition. */
    final KTable<String, String> uncachedTable(int input) {
        return builder.table(job.inputs().get(input), store(STRING).withCachingDisabled());
    }

    final KStream<String, String> ticked(KStream<String, String> stream) {
        return stream.peek((key, view) -> progress.tick());
    }

    final void write(KStream<String, String> results) {
        results.to(job.output(), Produced.with(STRING, STRING));
    }

    final void write(KTable<?, ?> results) {
        results.toStream().to(job.output());
    }

    static <V> Materialized<String, V, KeyValueStore<Bytes, byte[]>> store(Serde<V> values) {
        return Materialized.with(STRING, values);
    }

    static String joined(String view, String other) {
        return View.page(other) + ' ' + view;
    }
}
