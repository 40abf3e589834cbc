package dev.millrace.streams.internal.state;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** One store's side of replaying its changelog partition. */
public interface Changelog {
    /** What the brokers hold: the topic's id, its first and next offsets, and how long it keeps tombstones. */
    record Bounds(Uuid topicId, long start, long end, long tombstoneRetentionMs) {
        /** For how long after it was last caught up a store is trusted. The rest of the retention is for reading on. */
        public long trustedForMs() {
            return tombstoneRetentionMs - tombstoneRetentionMs / 4;
        }
    }

    String storeName();

    TopicPartition partition();

    /** Whether the partition is an input of the task. Its bounds then have to end at the group's committed offset. */
    boolean isInput();

    /** The offset to replay from. Local state that does not fit the bounds, or is too old to trust, is wiped first. */
    long resumeFrom(Bounds bounds);

    /** Applies the records, after which the store reflects every offset below the position. */
    void restore(List<ConsumerRecord<byte[], byte[]>> records, long position);

    /** The store reflects every offset below this. */
    long position();

    /** The bounds now end here. It matters only for an input, whose replay stops at their end. */
    void extend(long end);

    /** The store has reached what was the changelog's end at this time. */
    void caughtUp(long wallMs);

    /** Whether the store's data stays on disk when its task closes. */
    boolean outlivesClose();
}
