package dev.millrace.streams.internal.tier;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadlinesTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 1_000, 1_000_000})
    void eachKeyComesOnceInTheOrderOfTimeWithinTheBudget(int disorder, @TempDir Path directory) {
        Usage usage = new Usage(null);
        usage.allow(256 << 10);
        Agenda agenda = new Agenda(usage, directory);
        Deadlines deadlines = new Deadlines(agenda);
        PriorityQueue<Long> times = new PriorityQueue<>();
        List<Long> timeOfKey = new ArrayList<>();
        Random random = new Random(disorder);
        long most = 0;

        for (int i = 0; i < 100_000 || !times.isEmpty(); i++) {
            if (i < 100_000 && (times.isEmpty() || random.nextInt(5) > 0)) {
                long time = i / 10L + random.nextInt(disorder);
                deadlines.add(
                        time,
                        ByteBuffer.allocate(4 + i % 30).putInt(timeOfKey.size()).array());
                timeOfKey.add(time);
                times.add(time);
            } else {
                long first = deadlines.firstTime();
                long ofKey = timeOfKey.set(ByteBuffer.wrap(deadlines.take()).getInt(), -1L);
                if (first != times.remove() || first != ofKey) {
                    throw new AssertionError("Step %d gave a key of %d at %d.".formatted(i, ofKey, first));
                }
            }
            most = Math.max(most, usage.bytes());
            if (usage.isOverLimit()) {
                agenda.evict();
            }
        }

        assertThat(deadlines.firstTime()).isEqualTo(Long.MAX_VALUE);
        assertThat(most).isBetween(128L << 10, 512L << 10);
        agenda.close();
    }
}
