package dev.millrace.benchmarks;

import dev.millrace.benchmarks.pass.View;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A seeded topic of page views. Its name says what it holds, so rows with equal inputs share one topic. */
record Input(Distribution distribution, int keys, int records, int partitions) {
    private static final long SEED = 20_240_229;
    private static final long START_MS = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();

    /** A prime above any number of keys, so that its multiples meet each key once. */
    private static final long SCRAMBLER = 2_654_435_761L;

    enum Distribution {
        /** The key of rank r has weight 1/r. */
        ZIPF,
        UNIFORM,
        /** Each key once, in a scrambled order, and then uniform. */
        ALL_THEN_UNIFORM,
        /** A new key in each record. */
        DISTINCT,
        /** The same, of which every third is a key of {@link #DISTINCT} at the same time. */
        EVERY_THIRD,
        /** Each key once, and earlier than any stream's first record. */
        TABLE
    }

    Input(Distribution distribution, int keys, int records) {
        this(distribution, keys, records, Cluster.PARTITIONS);
    }

    static Input zipf(int records) {
        return new Input(Distribution.ZIPF, 100_000, records);
    }

    static Input uniform(int keys, int records) {
        return new Input(Distribution.UNIFORM, keys, records);
    }

    static Input table(int rows) {
        return new Input(Distribution.TABLE, rows, rows);
    }

    static Input distinct(int records) {
        return new Input(Distribution.DISTINCT, records, records);
    }

    static Input everyThird(int records) {
        return new Input(Distribution.EVERY_THIRD, records, records);
    }

    /** A row for each page. */
    static Input pages() {
        return table(View.PAGES);
    }

    /** A Zipf input keeps its keys, the pages stay as they are, and the others keep their records to a key. */
    Input scaled(double scale) {
        if (equals(pages())) {
            return this;
        }
        return new Input(
                distribution,
                distribution == Distribution.ZIPF ? keys : scale(keys, scale),
                scale(records, scale),
                partitions);
    }

    private static int scale(int count, double scale) {
        return Math.toIntExact(Math.max(1, Math.round(count * scale)));
    }

    String topic() {
        return "input-" + distribution.name().toLowerCase(Locale.ROOT) + "-" + keys + "-" + records
                + (partitions == Cluster.PARTITIONS ? "" : "-" + partitions);
    }

    void generate(Consumer<ProducerRecord<byte[], byte[]>> sink) {
        String topic = topic();
        SplittableRandom random = new SplittableRandom(SEED);
        IntUnaryOperator users = users(random);
        for (int i = 0; i < records; i++) {
            long timestamp = distribution == Distribution.TABLE ? START_MS - 1 : START_MS + i / View.PER_MILLISECOND;
            sink.accept(
                    new ProducerRecord<>(topic, null, timestamp, View.key(users.applyAsInt(i)), View.random(random)));
        }
    }

    /** Returns the user of each record, by its index. */
    IntUnaryOperator users(SplittableRandom random) {
        return switch (distribution) {
            case TABLE, DISTINCT -> index -> index;
            case EVERY_THIRD -> index -> index % 3 == 0 ? index : records + index;
            case UNIFORM -> index -> random.nextInt(keys);
            case ALL_THEN_UNIFORM -> index -> index < keys ? (int) (index * SCRAMBLER % keys) : random.nextInt(keys);
            case ZIPF -> {
                double[] cumulative = new double[keys];
                Arrays.setAll(cumulative, rank -> (rank == 0 ? 0 : cumulative[rank - 1]) + 1.0 / (rank + 1));
                yield index -> {
                    int found = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[keys - 1]));
                    return found < 0 ? -found - 1 : found;
                };
            }
        };
    }
}
