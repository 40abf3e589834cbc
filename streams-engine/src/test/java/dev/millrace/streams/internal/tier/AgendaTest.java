package dev.millrace.streams.internal.tier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.errors.ProcessorStateException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgendaTest {
    private final Usage usage = new Usage(null);

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void itIsASortedSetHoweverOftenItIsEvicted(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Agenda agenda = new Agenda(usage, directory);
        NavigableSet<byte[]> model = new TreeSet<>(Arrays::compareUnsigned);
        for (int i = 0; i < 40_000; i++) {
            byte[] key = key(i / 10 * (seed % 2) + random.nextInt(4_000), 100);
            int kind = random.nextInt(1_000);
            if (kind < 600) {
                agenda.add(key);
                model.add(key);
            } else if (kind < 985) {
                agenda.remove(key);
                model.remove(key);
            } else if (kind < 990) {
                assertThat(agenda.after(key)).isEqualTo(model.higher(key));
            } else if (kind < 993) {
                assertThat(agenda.last()).isEqualTo(model.isEmpty() ? null : model.last());
            } else if (kind < 996) {
                takeBoth(agenda, model, random.nextInt(100));
            } else {
                agenda.evict();
            }
        }
        takeBoth(agenda, model, model.size());

        assertThat(agenda.first()).isNull();
        assertThat(agenda.last()).isNull();
        agenda.close();
        assertThat(usage.bytes()).isZero();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void itKeepsToTheBudgetWhileItFillsAndEmpties() {
        int keys = 200_000;
        Agenda agenda = new Agenda(usage, directory);
        usage.allow(1 << 20);
        long most = 0;
        for (int i = 0; i < keys; i++) {
            agenda.add(key(i * 7_919L % keys, 60));
            most = Math.max(most, usage.bytes());
        }
        agenda.evict();
        for (int i = 0; i < keys; i++) {
            assertThat(Arrays.equals(agenda.first(), key(i, 60))).isTrue();
            agenda.remove(key(i, 60));
            most = Math.max(most, usage.bytes());
        }

        assertThat(most).isBetween(1_000_000L, 1_100_000L);
    }

    @Test
    void whatCannotLeaveMemoryGrowsSlowerThanTheKeys() {
        Agenda agenda = new Agenda(usage, directory);
        long[] left = new long[4];
        for (int i = 0; i < 80_000; i++) {
            agenda.add(key(i, 200));
            if (i % 2_000 == 1_999) {
                agenda.evict();
                left[i / 20_000] = usage.bytes();
            }
        }
        agenda.close();

        assertThat(left[3]).isBetween(left[0], left[0] * 5 / 2);
    }

    @Test
    void aFailingDiskIsNamed() throws IOException {
        Agenda agenda = new Agenda(usage, Files.createFile(directory.resolve("no-directory")));
        agenda.add(key(1, 20_000));

        assertThatThrownBy(agenda::evict)
                .isInstanceOf(ProcessorStateException.class)
                .hasMessageContaining("no-directory");
    }

    private static void takeBoth(Agenda agenda, NavigableSet<byte[]> model, int count) {
        for (int i = 0; i < count && !model.isEmpty(); i++) {
            byte[] first = model.pollFirst();
            assertThat(agenda.first()).isEqualTo(first);
            agenda.remove(first);
        }
    }

    private static byte[] key(long time, int length) {
        return ByteBuffer.allocate(length).putLong(time).array();
    }
}
