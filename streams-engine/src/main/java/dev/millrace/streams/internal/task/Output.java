package dev.millrace.streams.internal.task;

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

    /** A topic that is ready for records. */
    interface Destination {
        int partitionCount();

        /**
         * Sends a record. The caller may reuse the headers afterwards.
         *
         * @param partition null to hash the key
         */
        void send(
                @Nullable Integer partition,
                byte @Nullable [] key,
                byte @Nullable [] value,
                long timestamp,
                Headers headers);
    }
}
