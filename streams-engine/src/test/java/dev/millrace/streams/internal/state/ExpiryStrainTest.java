package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.state.Stores;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ten million keys, of which 600,000 are alive at a time, and then a jump in time that ends them all. */
@Tag("long")
class ExpiryStrainTest {
    private static final int KEYS = 10_000_000;
    private static final int PER_MILLISECOND = 10;

    private long deletions;

    @ParameterizedTest
    @ValueSource(ints = {256, 32})
    void heapAndDiskStayFlat(int budgetMib, @TempDir Path directory) {
        try (Rig rig = new Rig(
                directory,
                (long) budgetMib << 20,
                Stores.timestampedKeyValueStoreBuilder(
                                Stores.persistentTimestampedKeyValueStore("counts"), Serdes.String(), Serdes.Long())
                        .withTimeToLive(Duration.ofMinutes(1))
                        .withCachingEnabled())) {
            rig.forgetful = true;
            Table<String, Long> counts = new Table<>(rig.start().store("counts"));
            Step<String, Change<Long>> below =
                    (key, change, timestamp, headers) -> deletions += change.newValue() == null ? 1 : 0;
            counts.emitTo(below, false);
            long[] heap = new long[2];
            long[] disk = new long[2];

            for (int i = 0; i < KEYS; i++) {
                long now = i / PER_MILLISECOND;
                expire(rig, now);
                rig.record(now);
                Table<String, Long>.Row row = counts.row("user-" + i * 2_654_435_761L % KEYS);
                row.set(row.value() == null ? 1L : 2L, now, now, InFlight.NO_HEADERS);
                if (i % 250_000 == 0 || rig.worker.wantsCommit()) {
                    int half = i / (KEYS / 2);
                    heap[half] = Math.max(heap[half], rig.worker.bytes());
                    rig.commit();
                    disk[half] = Math.max(disk[half], sizeOf(directory));
                }
            }
            expire(rig, Long.MAX_VALUE);

            System.out.printf("Heap %d and %d, disk %d and %d.%n", heap[0], heap[1], disk[0], disk[1]);
            assertThat(deletions).isEqualTo(KEYS);
            assertThat(heap[1]).isLessThan(heap[0] + heap[0] / 4);
            assertThat(disk[1]).isLessThan(disk[0] + disk[0] / 2);
        }
    }

    private static void expire(Rig rig, long now) {
        for (Expiries expiries = rig.state.expiries(); expiries.areDueAt(now); ) {
            expiries.step();
            if (rig.worker.wantsCommit()) {
                rig.commit();
            }
        }
    }

    /** A compaction may delete a file meanwhile, whose length then reads as zero. */
    private static long sizeOf(Path path) {
        File[] files = path.toFile().listFiles();
        long size = files == null ? path.toFile().length() : 0;
        for (int i = 0; files != null && i < files.length; i++) {
            size += sizeOf(files[i].toPath());
        }
        return size;
    }
}
