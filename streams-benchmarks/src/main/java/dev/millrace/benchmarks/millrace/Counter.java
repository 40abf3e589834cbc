package dev.millrace.benchmarks.millrace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.processor.StateRestoreListener;
import dev.millrace.streams.processor.api.ContextualFixedKeyProcessor;
import dev.millrace.streams.processor.api.FixedKeyRecord;
import dev.millrace.streams.state.KeyValueStore;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;

/**
 * One instance of an application that counts by key and emits every count. Its arguments are the input, the output and
 * {@code key=value} settings. It answers the lines {@code tasks}, {@code restored} and {@code close}.
 */
public final class Counter {
    private static final AtomicInteger TASKS = new AtomicInteger();
    private static final AtomicLong RESTORED = new AtomicLong();

    private Counter() {}

    public static void main(String[] args) throws IOException {
        Properties settings = new Properties();
        for (String setting : List.of(args).subList(2, args.length)) {
            String[] parts = setting.split("=", 2);
            settings.put(parts[0], parts[1]);
        }
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(args[0], Consumed.with(Serdes.String(), Serdes.String()))
                .groupByKey()
                .count(Materialized.<String, Long, KeyValueStore<Bytes, byte[]>>as("counts")
                        .withCachingDisabled())
                .toStream()
                .processValues(Presence::new)
                .to(args[1], Produced.with(Serdes.String(), Serdes.Long()));

        try (KafkaStreams streams = new KafkaStreams(builder.build(), settings)) {
            streams.setGlobalStateRestoreListener(new Restores());
            streams.setStateListener((now, before) -> {
                if (now == KafkaStreams.State.ERROR) {
                    Runtime.getRuntime().halt(1);
                }
            });
            streams.start();
            BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = questions.readLine();
                    line != null && !line.equals("close");
                    line = questions.readLine()) {
                System.out.println(line + " " + (line.equals("tasks") ? TASKS.get() : RESTORED.get()));
            }
        }
        System.out.println("close 0");
    }

    /** Counts its task from the first record that it takes until it closes. */
    private static final class Presence extends ContextualFixedKeyProcessor<String, Long, Long> {
        private boolean counted;

        @Override
        public void process(FixedKeyRecord<String, Long> record) {
            if (!counted) {
                counted = true;
                TASKS.incrementAndGet();
            }
            context().forward(record);
        }

        @Override
        public void close() {
            if (counted) {
                counted = false;
                TASKS.decrementAndGet();
            }
        }
    }

    private static final class Restores implements StateRestoreListener {
        @Override
        public void onRestoreStart(TopicPartition partition, String store, long from, long to) {}

        @Override
        public void onBatchRestored(TopicPartition partition, String store, long offset, long records) {
            RESTORED.addAndGet(records);
        }

        @Override
        public void onRestoreEnd(TopicPartition partition, String store, long records) {}
    }
}
