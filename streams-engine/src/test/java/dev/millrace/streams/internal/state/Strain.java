package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.WindowStore;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** Writes far more than the budgets in some awkward shape, watches both, and reads it all back. */
final class Strain {
    static final long NATIVE_BUDGET = 8 << 20;

    private static final Serde<Integer> KEYS = Serdes.Integer();
    private static final Serde<byte[]> VALUES = Serdes.ByteArray();
    private static final Duration YEAR = Duration.ofDays(365);

    private final Path directory;
    private final long budget;
    private final long total;
    private final int stores;
    private Rig rig;
    private int valueBytes = 400;
    private long peakHeap;
    long peakNative;

    enum Shape {
        MANY_KEYS,
        MANY_STORES,
        LARGE_VALUES,
        ONE_STEP,
        ONE_STEP_WITH_LOGGING_OFF,
        ONE_KEYS_WINDOWS,
        ONE_KEYS_DUPLICATES,
        ONE_KEYS_SESSIONS,
        ONE_KEYS_VERSIONS
    }

    Strain(Path directory, long budget, long total, int stores) {
        this.directory = directory;
        this.budget = budget;
        this.total = total;
        this.stores = stores;
    }

    /** With state ten times the heap, or as large as the heap in 1,000 stores, which take a file each at every eviction. */
    public static void main(String[] args) {
        long heap = Runtime.getRuntime().maxMemory();
        Shape shape = Shape.valueOf(args[0]);
        Strain strain = new Strain(Path.of(args[1]), heap / 4, (shape == Shape.MANY_STORES ? 1 : 10) * heap, 1_000);
        strain.run(shape);
        assertThat(strain.peakNative).isBetween(1L, NATIVE_BUDGET * 5 / 4);
    }

    void run(Shape shape) {
        try {
            switch (shape) {
                case MANY_KEYS -> keyValues(1, true, false);
                case MANY_STORES -> keyValues(stores, true, false);
                case LARGE_VALUES -> {
                    valueBytes = 1 << 20;
                    keyValues(1, true, false);
                }
                case ONE_STEP -> keyValues(1, true, true);
                case ONE_STEP_WITH_LOGGING_OFF -> keyValues(1, false, true);
                case ONE_KEYS_WINDOWS -> windows(false);
                case ONE_KEYS_DUPLICATES -> windows(true);
                case ONE_KEYS_SESSIONS -> sessions();
                case ONE_KEYS_VERSIONS -> versions();
            }
        } finally {
            if (rig != null) {
                rig.close();
            }
        }
        // The limit is noticed after the allocation that passes it.
        assertThat(peakHeap).isBetween(budget, budget * 3 / 2 + (256 << 10) + 2L * valueBytes);
    }

    private void keyValues(int count, boolean logged, boolean oneStep) {
        open(IntStream.range(0, count)
                .mapToObj(i -> Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore("s" + i), KEYS, VALUES))
                .map(builder -> logged ? builder : builder.withLoggingDisabled())
                .toArray(StoreBuilder[]::new));
        List<KeyValueStore<Integer, byte[]>> all = IntStream.range(0, count)
                .mapToObj(i -> rig.<KeyValueStore<Integer, byte[]>>store("s" + i))
                .toList();
        // A first commit gives a store with logging off something to go back to.
        all.get(0).put(0, value(0));
        rig.commit();
        write(oneStep, i -> all.get(i % count).put(i, value(i)));
        for (int i = 0; i < count; i++) {
            expect(all.get(i).all(), i, count);
        }
    }

    private void windows(boolean duplicates) {
        open(Stores.windowStoreBuilder(
                Stores.persistentWindowStore("s", YEAR, Duration.ofMillis(1), duplicates), KEYS, VALUES));
        WindowStore<Integer, byte[]> store = rig.store("s");
        write(false, i -> store.put(0, value(i), duplicates ? 0 : i));
        expect(store.fetch(0, 0, Long.MAX_VALUE), 0, 1);
    }

    /** Each session grows twice, as the operator does it. */
    private void sessions() {
        open(Stores.sessionStoreBuilder(Stores.persistentSessionStore("s", YEAR), KEYS, VALUES));
        SessionTable<Integer, byte[]> table = new SessionTable<>(rig.store("s"));
        byte[] key = table.serialize(0);
        write(false, i -> {
            long start = 100L * i;
            for (long end = start; end < start + 3; end++) {
                for (Found<byte[]> old : table.find(key, end - 10, end + 10)) {
                    table.set(0, key, old.start(), old.end(), null, old.value(), end, InFlight.NO_HEADERS);
                }
                table.set(0, key, start, end, value(i), null, end, InFlight.NO_HEADERS);
            }
        });
        expect(rig.<SessionStore<Integer, byte[]>>store("s").fetch(0), 0, 1);
    }

    private void versions() {
        open(Stores.versionedKeyValueStoreBuilder(Stores.persistentVersionedKeyValueStore("s", YEAR), KEYS, VALUES));
        VersionedKeyValueStore<Integer, byte[]> store = rig.store("s");
        write(false, i -> store.put(0, value(i), i));
        for (int i = 0; i < entries(); i += 97) {
            assertThat(store.get(0, i).value()).isEqualTo(value(i));
        }
    }

    private void open(StoreBuilder<?>... builders) {
        rig = new Rig(
                directory,
                Map.of(
                        StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG, budget,
                        StreamsConfig.STATE_NATIVE_MAX_BYTES_CONFIG, NATIVE_BUDGET),
                builders);
        rig.forgetful = true;
        rig.start();
    }

    private void write(boolean oneStep, IntConsumer step) {
        for (int i = 0; i < entries(); i++) {
            rig.record(i);
            step.accept(i);
            watch(i);
            if (!oneStep && rig.worker.wantsCommit()) {
                rig.commit();
            }
        }
        rig.commit();
    }

    private void expect(KeyValueIterator<?, byte[]> rows, int first, int stride) {
        try (rows) {
            for (int i = first; i < entries(); i += stride) {
                if (!Arrays.equals(rows.next().value, value(i))) {
                    throw new AssertionError("Entry " + i + " differs");
                }
                peakNative = i % 64 == 0 ? Math.max(peakNative, WorkerState.nativeBytes()) : peakNative;
            }
            assertThat(rows.hasNext()).isFalse();
        }
    }

    private void watch(int turn) {
        peakHeap = Math.max(peakHeap, rig.worker.bytes());
        peakNative = turn % 64 == 0 ? Math.max(peakNative, WorkerState.nativeBytes()) : peakNative;
    }

    private int entries() {
        return (int) (total / valueBytes);
    }

    private byte[] value(int number) {
        byte[] value = new byte[valueBytes];
        ByteBuffer.wrap(value).putInt(number).putInt(valueBytes - Integer.BYTES, number);
        return value;
    }
}
