package dev.millrace.streams.internal.task;

import dev.millrace.streams.errors.ProductionExceptionHandler;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Where a task's records go: a producer, or the test driver's queues. */
public interface Output {
    /** Opens a topic for writing. The first call for a topic may block, and the result serves for the task's life. */
    Destination topic(String name);

    /** As {@link #topic}, for a partition whose written offsets the commit needs to know. */
    Destination changelog(TopicPartition partition);

    /** Returns once every record is acknowledged. */
    void flush();

    /** Whether a send has failed for good, so that nothing more can be committed. */
    boolean hasFailed();

    /** A topic that is ready for records. */
    interface Destination {
        int partitionCount();

        /** Why the record is sure to be refused, or null. */
        default @Nullable RuntimeException objection(
                byte @Nullable [] key, byte @Nullable [] value, long timestamp, Headers headers) {
            return null;
        }

        /**
         * Sends a record. Nobody may change the key or the value afterwards, but the caller may reuse the headers.
         *
         * @param partition null to hash the key
         * @param refusal null to retry what can pass, and fail otherwise
         */
        void send(
                @Nullable Integer partition,
                byte @Nullable [] key,
                byte @Nullable [] value,
                long timestamp,
                Headers headers,
                @Nullable Refusal refusal);
    }

    /** Decides about a record that could not be written. The task's thread calls it. */
    interface Refusal {
        ProductionExceptionHandler.Result decide(ProducerRecord<byte[], byte[]> record, Exception failure);
    }
}
