package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.millrace.streams.Fuzzing;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.params.provider.MethodSource;

class CheckpointFuzzTest {
    private static final byte[] VALID = new Checkpoint((byte) 'w', new Uuid(1, 2), 3, 4, 5, 60_000, 6, 7).encode();

    static Stream<byte[]> samples() {
        return Fuzzing.around(VALID);
    }

    /** A note is trusted with a store's data, so one that is damaged or of another version must count as none. */
    @MethodSource("samples")
    @FuzzTest(maxDuration = Fuzzing.DURATION)
    void readsOnlyWhatItWouldHaveWritten(byte[] bytes) {
        Checkpoint read = Fuzzing.within(4_000, () -> Checkpoint.decode(bytes));
        if (read != null) {
            assertThat(read.encode()).isEqualTo(bytes);
            assertThat(IntStream.range(0, bytes.length)
                            .filter(at -> bytes[at] != VALID[at])
                            .count())
                    .isNotEqualTo(1);
        }

        if (bytes != null && bytes.length > Integer.BYTES) {
            byte[] intact = withChecksum(bytes);
            Checkpoint vouchedFor = Checkpoint.decode(intact);
            if (intact.length == VALID.length && intact[0] == VALID[0]) {
                assertThat(vouchedFor.encode()).isEqualTo(intact);
            } else {
                assertThat(vouchedFor).isNull();
            }
        }
    }

    private static byte[] withChecksum(byte[] bytes) {
        int end = bytes.length - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, end);
        return ByteBuffer.wrap(bytes.clone())
                .putInt(end, (int) checksum.getValue())
                .array();
    }
}
