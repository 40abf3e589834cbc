package dev.millrace.streams.internal.task;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.millrace.streams.Fuzzing;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class OffsetMetadataFuzzTest {
    private static final OffsetMetadata UNKNOWN = new OffsetMetadata(OffsetMetadata.UNKNOWN_TIME, Map.of());

    static Stream<byte[]> samples() {
        return Fuzzing.around(bytesOf(new OffsetMetadata(1_000, Map.of("counts:commit", 7L, "é", 0L))));
    }

    /** Whatever is taken for ours must be what we, or Kafka Streams, would have written for it. */
    @MethodSource("samples")
    @FuzzTest(maxDuration = Fuzzing.DURATION)
    void readsOnlyWhatIsWellFormed(byte[] given) {
        byte[] bytes = given == null ? new byte[0] : given;
        assertThat(OffsetMetadata.decode(new String(bytes, ISO_8859_1))).isNotNull();

        String text = Base64.getEncoder().encodeToString(bytes);
        OffsetMetadata read = Fuzzing.within(32_000 + 100L * bytes.length, () -> OffsetMetadata.decode(text));

        if (!read.equals(UNKNOWN)) {
            byte[] written = bytesOf(read);
            assertThat(bytes[0]).as("the version").isBetween((byte) 1, (byte) 2);
            assertThat(read.partitionTime())
                    .isEqualTo(Math.max(-1, ByteBuffer.wrap(bytes).getLong(1)));
            // Kafka Streams' version 2 may count zero marks.
            assertThat(bytes.length).isIn(written.length, read.marks().isEmpty() ? 13 : written.length);
            assertThat(OffsetMetadata.decode(read.encode())).isEqualTo(read);
        }
    }

    private static byte[] bytesOf(OffsetMetadata metadata) {
        return Base64.getDecoder().decode(metadata.encode());
    }
}
