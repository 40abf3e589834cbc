package dev.millrace.streams.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/**
 * The text that goes with a committed offset, in Kafka Streams' format: Base64 of a version byte, the partition's
 * highest processed timestamp and, if there are marks, their count and each one's name and value.
 */
record OffsetMetadata(long partitionTime, Map<String, Long> marks) {
    static final long UNKNOWN_TIME = -1;

    /** The default of the broker's {@code offset.metadata.max.bytes}. */
    static final int MAX_LENGTH = 4096;

    private static final OffsetMetadata UNKNOWN = new OffsetMetadata(UNKNOWN_TIME, Map.of());
    private static final byte VERSION = 2;

    String encode() {
        ByteBuffer out = ByteBuffer.allocate(13
                + marks.keySet().stream()
                        .mapToInt(name -> 12 + 3 * name.length())
                        .sum());
        out.put(VERSION).putLong(partitionTime);
        if (!marks.isEmpty()) {
            out.putInt(marks.size());
        }
        marks.forEach((name, value) -> out.putInt(name.getBytes(UTF_8).length)
                .put(name.getBytes(UTF_8))
                .putLong(value));
        return Base64.getEncoder().encodeToString(Arrays.copyOf(out.array(), out.position()));
    }

    /** Other tools write what they like here, so text that is not ours means an unknown time. */
    static OffsetMetadata decode(String text) {
        try {
            ByteBuffer in = ByteBuffer.wrap(Base64.getDecoder().decode(text));
            byte version = in.get();
            if (version < 1 || version > VERSION) {
                return UNKNOWN;
            }
            long time = Math.max(UNKNOWN_TIME, in.getLong());
            Map<String, Long> marks = new HashMap<>();
            int count = version == VERSION && in.hasRemaining() ? in.getInt() : 0;
            for (int i = 0; i < count; i++) {
                int length = in.getInt();
                String name = UTF_8.newDecoder()
                        .decode(in.slice(in.position(), length))
                        .toString();
                marks.put(name, in.position(in.position() + length).getLong());
            }
            return marks.size() == count && !in.hasRemaining() ? new OffsetMetadata(time, marks) : UNKNOWN;
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | BufferUnderflowException
                | CharacterCodingException notOurs) {
            return UNKNOWN;
        }
    }
}
