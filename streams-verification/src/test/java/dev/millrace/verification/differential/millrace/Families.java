package dev.millrace.verification.differential.millrace;

import static java.time.Duration.ofMillis;

import dev.millrace.streams.CloseOptions;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.Suppressed.BufferConfig;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.ValueJoiner;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.WindowStore;
import java.time.Duration;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;

/**
 * One topology with every stateful family. Each result's last value depends neither on partitions nor on commits, since
 * nothing closes before the input's last records.
 */
public final class Families {
    /** Longer than the input lasts before its last records. */
    public static final Duration GRACE = Duration.ofHours(1);

    /** Starts the ids of the runs that Kafka Streams finishes. */
    public static final String HANDED_BACK = "back";

    private static final Duration RETENTION = Duration.ofDays(1);
    private static final ValueJoiner<Object, Object, String> PLUS = (left, right) -> left + "+" + right;

    private final StreamsBuilder builder = new StreamsBuilder();
    private final String id;

    private Families(String id) {
        this.id = id;
    }

    /** Reads the topics {@code <id>-a}, {@code -b}, {@code -c}, {@code -rows}, {@code -versions} and {@code -global}. */
    public static Topology topology(String id) {
        return new Families(id).build();
    }

    /** Starts an instance, which leaves its group when it is closed. */
    public static AutoCloseable start(String id, Properties settings, Consumer<Throwable> onFailure) {
        KafkaStreams streams = new KafkaStreams(topology(id), settings);
        streams.setUncaughtExceptionHandler(failure -> {
            onFailure.accept(failure);
            return StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.start();
        return () ->
                streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                        .withTimeout(Duration.ofSeconds(60)));
    }

    private Topology build() {
        KStream<String, String> a = builder.stream(id + "-a");
        KStream<String, String> b = builder.stream(id + "-b");
        KTable<String, String> lefts = builder.table(id + "-c");
        KTable<String, String> rows = builder.table(id + "-rows");
        KGroupedStream<String, String> groups = a.groupByKey(Grouped.with(Serdes.String(), Serdes.String()));
        TimeWindows tumbling = TimeWindows.ofSizeAndGrace(ofMillis(200), GRACE);

        write(
                "hopping",
                a.filter((key, value) -> key.startsWith("k"))
                        .groupBy((key, value) -> "k" + value.length())
                        .windowedBy(tumbling.advanceBy(ofMillis(100)))
                        .count()
                        .toStream());
        write(
                "sliding",
                groups.windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(ofMillis(50), GRACE))
                        .count()
                        .toStream());
        write(
                "final",
                groups.windowedBy(tumbling)
                        .emitStrategy(EmitStrategy.onWindowClose())
                        .count(Materialized.<String, Long, WindowStore<Bytes, byte[]>>as("final")
                                .withRetention(RETENTION))
                        .toStream());
        write(
                "suppressed sessions",
                groups.windowedBy(SessionWindows.ofInactivityGapAndGrace(ofMillis(40), GRACE))
                        .count()
                        .suppress(Suppressed.untilWindowCloses(BufferConfig.unbounded()))
                        .toStream());
        write(
                "cogroup",
                groups.<String>cogroup((key, value, sum) -> sum + "a")
                        .cogroup(b.groupByKey(), (key, value, sum) -> "b" + sum)
                        .aggregate(() -> "")
                        .toStream());
        write(
                "regroup",
                lefts.groupBy((key, value) -> KeyValue.pair(foreignKey(value), value))
                        .count()
                        .filter((key, count) -> count > 0)
                        .toStream());
        write("table join", lefts.outerJoin(rows, PLUS).toStream());
        write("foreign key", lefts.leftJoin(rows, Families::foreignKey, PLUS).toStream());
        writeEach("stream join", a.outerJoin(b, PLUS, JoinWindows.ofTimeDifferenceAndGrace(ofMillis(20), GRACE)));
        writeEach("lookup", a.join(rows, PLUS));
        writeEach(
                "global",
                a.join(builder.<String, String>globalTable(id + "-global"), (key, value) -> foreignKey(value), PLUS));
        KTable<String, String> versions = builder.table(
                id + "-versions",
                Materialized.<String, String>as(Stores.persistentVersionedKeyValueStore("versions", RETENTION)));
        Joined<String, String, String> options = Joined.as("versions");
        // Kafka Streams cannot restore a grace period's buffer.
        writeEach(
                "versions",
                a.join(versions, PLUS, id.startsWith(HANDED_BACK) ? options : options.withGracePeriod(GRACE)));
        return builder.build();
    }

    private static String foreignKey(String value) {
        return "k" + Scene.dice(8, value);
    }

    private <K, V> void write(String family, KStream<K, V> results) {
        results.map((key, value) ->
                        KeyValue.pair(family + ":" + Entries.text(key), value == null ? null : value.toString()))
                .to(id + "-out");
    }

    /** For a stream, of which every record counts. */
    private void writeEach(String family, KStream<String, String> results) {
        write(family, results.selectKey((key, value) -> key + "=" + value));
    }
}
