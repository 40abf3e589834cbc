package dev.millrace.streams.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** The input offsets under which a pending batch is filed: for each, the topic, the partition and the offset. */
final class InputLabel {
    private InputLabel() {}

    static byte[] encode(Map<TopicPartition, Long> offsets) {
        ByteBuffer out = ByteBuffer.allocate(offsets.keySet().stream()
                .mapToInt(input -> input.topic().length() + 16)
                .sum());
        offsets.forEach((input, offset) -> out.putInt(input.topic().length())
                .put(input.topic().getBytes(UTF_8))
                .putInt(input.partition())
                .putLong(offset));
        return out.array();
    }

    /** Whether the commit that the label announced took place. */
    static boolean isReachedBy(ByteBuffer label, Map<TopicPartition, Long> committed) {
        while (label.hasRemaining()) {
            byte[] topic = new byte[label.getInt()];
            label.get(topic);
            if (committed.getOrDefault(new TopicPartition(new String(topic, UTF_8), label.getInt()), -1L)
                    < label.getLong()) {
                return false;
            }
        }
        return true;
    }
}
