package dev.millrace.streams;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the fuzz tests of the stored formats share. */
public final class Fuzzing {
    public static final String DURATION = "20s";

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Fuzzing() {}

    /** The valid bytes, each start of them, one byte more, and each byte changed: what CI runs, and fuzzing starts from. */
    public static Stream<byte[]> around(byte[] valid) {
        Stream<byte[]> changed = IntStream.range(0, valid.length).mapToObj(at -> {
            byte[] bytes = valid.clone();
            bytes[at] ^= (byte) (at % 2 == 0 ? 0x7f : 0x80);
            return bytes;
        });
        return Stream.concat(
                IntStream.rangeClosed(0, valid.length + 1).mapToObj(length -> Arrays.copyOf(valid, length)), changed);
    }

    /** Parses, and fails if that allocates more than so many bytes. The first of two runs pays for loading classes. */
    public static <T> T within(long bytes, Supplier<T> parser) {
        T first = parser.get();
        long before = THREADS.getCurrentThreadAllocatedBytes();
        T second = parser.get();
        assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
                .as("the bytes allocated")
                .isLessThan(bytes);
        assertThat(second == null).isEqualTo(first == null);
        return first;
    }
}
