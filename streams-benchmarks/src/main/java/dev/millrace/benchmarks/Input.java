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
record Input(Distribution distribution, int keys, int records, int partitions, Trait trait) {
    private static final long SEED = 20_240_229;
    private static final long START_MS = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();

    /** A prime above any number of keys, so that its multiples meet each key once. */
    private static final long SCRAMBLER = 2_654_435_761L;

    enum Distribution {
        /** The key of rank r has weight 1/r. */
        ZIPF,
        UNIFORM,
        /** Uniform, over keys that do not grow in number with the input. */
        RECURRING,
        /** Each key once, in a scrambled order, and then uniform. */
        ALL_THEN_UNIFORM,
        /** A new key in each record. */
        DISTINCT,
        /** The same, of which every third is a key of {@link #DISTINCT} at the same time. */
        EVERY_THIRD,
        /** Each key once, and earlier than any stream's first record. */
        TABLE
    }

    /** What sets an input apart from the rows' inputs. */
    enum Trait {
        NONE,
        /** Keys of 200 bytes, which differ only at their ends. */
        LONG_KEYS,
        /** Values of 10 KB. */
        LARGE_VALUES,
        /** Each record is up to 30 s behind its time. */
        OUT_OF_ORDER,
        /** Event time moves 10 ms for each record. */
        SPARSE,
        /** The batches are compressed with zstd. */
        COMPRESSED
    }

    Input(Distribution distribution, int keys, int records) {
        this(distribution, keys, records, Cluster.PARTITIONS, Trait.NONE);
    }

    Input with(Trait other) {
        return new Input(distribution, keys, records, partitions, other);
    }

    Input over(int otherPartitions) {
        return new Input(distribution, keys, records, otherPartitions, trait);
    }

    static Input recurring(int keys, int records) {
        return new Input(Distribution.RECURRING, keys, records);
    }

    static Input allThenUniform(int keys, int records) {
        return new Input(Distribution.ALL_THEN_UNIFORM, keys, records);
    }

    static Input zipf(int records) {
        return new Input(Distribution.ZIPF, View.ZIPF_USERS, records);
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

    /** Zipf and recurring inputs keep their keys, the pages stay as they are, and the others keep their records to a key. */
    Input scaled(double scale) {
        if (equals(pages())) {
            return this;
        }
        boolean sameKeys = distribution == Distribution.ZIPF || distribution == Distribution.RECURRING;
        return new Input(distribution, sameKeys ? keys : scale(keys, scale), scale(records, scale), partitions, trait);
    }

    private static int scale(int count, double scale) {
        return Math.toIntExact(Math.max(1, Math.round(count * scale)));
    }

    String topic() {
        return "input-" + distribution.name().toLowerCase(Locale.ROOT) + "-" + keys + "-" + records
                + (partitions == Cluster.PARTITIONS ? "" : "-" + partitions)
                + (trait == Trait.NONE ? "" : "-" + trait.name().toLowerCase(Locale.ROOT));
    }

    void generate(Consumer<ProducerRecord<byte[], byte[]>> sink) {
        String topic = topic();
        SplittableRandom random = new SplittableRandom(SEED);
        IntUnaryOperator users = users(random);
        for (int i = 0; i < records; i++) {
            byte[] key = View.key(users.applyAsInt(i));
            byte[] view = View.random(random);
            sink.accept(new ProducerRecord<>(
                    topic,
                    null,
                    timestamp(i, random),
                    trait == Trait.LONG_KEYS ? View.lengthened(key, 200) : key,
                    trait == Trait.LARGE_VALUES ? View.padded(view, 10_000, random) : view));
        }
    }

    private long timestamp(int index, SplittableRandom random) {
        if (distribution == Distribution.TABLE) {
            return START_MS - 1;
        }
        long inOrder = START_MS + (trait == Trait.SPARSE ? index * 10L : index / View.PER_MILLISECOND);
        return trait == Trait.OUT_OF_ORDER ? inOrder - random.nextInt(30_000) : inOrder;
    }

    /** Returns the user of each record, by its index. */
    IntUnaryOperator users(SplittableRandom random) {
        return switch (distribution) {
            case TABLE, DISTINCT -> index -> index;
            case EVERY_THIRD -> index -> index % 3 == 0 ? index : records + index;
            case UNIFORM, RECURRING -> index -> random.nextInt(keys);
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
