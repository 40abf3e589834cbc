package dev.millrace.streams.internal.group;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.millrace.streams.Fuzzing;
import dev.millrace.streams.processor.TaskId;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

class WireFuzzTest {
    private static final Set<TaskId> TASKS = Set.of(new TaskId(0, 3), new TaskId(1, 0));
    private static final UUID ID = new UUID(1, 2);
    private static final Claim CLAIM = new Claim(
            ID,
            new MemberId(ID, 1),
            2,
            false,
            3,
            new Terms("host:1", Map.of("zone", "a"), List.of(new Terms.Shape(4, List.of(5)))),
            TASKS,
            Map.of(new TaskId(0, 1), new Copy(Copy.Kind.CAUGHT_UP, 6)));
    private static final Verdict VERDICT = new Verdict(
            ID,
            1,
            2,
            true,
            false,
            TASKS,
            TASKS,
            Set.of(),
            new Verdict.News(3, new Roster(Map.of("host:1", new Roster.Holding(true, TASKS, Set.of())))));

    static Stream<byte[]> claims() {
        return Fuzzing.around(fieldsOf(CLAIM.encode()));
    }

    static Stream<byte[]> verdicts() {
        return Fuzzing.around(fieldsOf(VERDICT.encode()));
    }

    static Stream<byte[]> envelopes() {
        return Stream.of(CLAIM.encode(), VERDICT.encode()).map(Utils::toArray).flatMap(Fuzzing::around);
    }

    @MethodSource("claims")
    @FuzzTest(maxDuration = Fuzzing.DURATION)
    void aClaimsFields(byte[] fields) {
        check(fields, WireFuzzTest::asClaim);
    }

    @MethodSource("verdicts")
    @FuzzTest(maxDuration = Fuzzing.DURATION)
    void aVerdictsFields(byte[] fields) {
        check(fields, WireFuzzTest::asVerdict);
    }

    /** Deflating shrinks by a thousand at most. */
    @MethodSource("envelopes")
    @FuzzTest(maxDuration = Fuzzing.DURATION)
    void anEnvelope(byte[] bytes) {
        ByteBuffer sealed = bytes == null ? null : ByteBuffer.wrap(bytes);
        byte[] fields = Fuzzing.within(100_000 + (bytes == null ? 0 : 10_000L * bytes.length), () -> fieldsOf(sealed));

        if (fields != null) {
            assertThat(Short.toUnsignedInt(sealed.getShort(2))).isLessThanOrEqualTo(Wire.VERSION);
            assertThat(sealed.position()).isZero();
        }
    }

    @Test
    void aDamagedEnvelopeIsNeverReadAsAnother() {
        for (ByteBuffer valid : List.of(CLAIM.encode(), VERDICT.encode())) {
            assertThat(Fuzzing.around(Utils.toArray(valid)).map(bytes -> fieldsOf(ByteBuffer.wrap(bytes))))
                    .allMatch(fields -> fields == null || Arrays.equals(fields, fieldsOf(valid)));
        }
        assertThat(asClaim(CLAIM.encode())).isEqualTo(CLAIM.encode());
        assertThat(asVerdict(VERDICT.encode())).isEqualTo(VERDICT.encode());
    }

    @Test
    void anEnvelopeThatInflatesWithoutEndIsCutOff() {
        ByteBuffer bomb = Wire.seal(out -> out.write(new byte[64 << 20]));

        Integer length = Fuzzing.within(16 << 20, () -> Wire.open(bomb, in -> in.skipBytes(Integer.MAX_VALUE)));

        assertThat(length == null || length <= 4 << 20).isTrue();
    }

    private static void check(byte[] given, UnaryOperator<ByteBuffer> reread) {
        byte[] fields = given == null ? new byte[0] : given;
        ByteBuffer sealed = Wire.seal(out -> out.write(fields));

        // A text may claim 64 KiB before its bytes are missed.
        ByteBuffer read = Fuzzing.within(1_000_000 + 1_000L * fields.length, () -> reread.apply(sealed));

        if (read != null) {
            assertThat(reread.apply(read)).as("a second reading").isEqualTo(read);
            assertThat(fieldsOf(read).length).as("what was read").isLessThanOrEqualTo(2 * fields.length);
            ByteBuffer later = Wire.seal(out -> out.write(Arrays.copyOf(fields, fields.length + 9)));
            later.putShort(0, (short) (Wire.VERSION + 1));
            assertThat(reread.apply(later)).as("with a later release's fields").isEqualTo(read);
            later.putShort(2, (short) (Wire.VERSION + 1));
            assertThat(reread.apply(later))
                    .as("what only a later release can read")
                    .isNull();
        }
    }

    /** Reads the bytes, and writes what it has read. */
    private static ByteBuffer asClaim(ByteBuffer bytes) {
        Claim claim = Claim.decode(bytes);
        return claim == null ? null : claim.encode();
    }

    private static ByteBuffer asVerdict(ByteBuffer bytes) {
        Verdict verdict = Verdict.decode(bytes);
        return verdict == null ? null : verdict.encode();
    }

    private static byte[] fieldsOf(ByteBuffer sealed) {
        return Wire.open(sealed, in -> ((java.io.InputStream) in).readAllBytes());
    }
}
