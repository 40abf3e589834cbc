package dev.millrace.streams.processor;

import org.apache.kafka.common.TopicPartition;

/** Hears how restores go. Every thread calls the same listener, so it must be thread-safe. */
public interface StateRestoreListener {
    /** A store begins to replay its changelog from one offset up to, and not including, the other. */
    void onRestoreStart(TopicPartition partition, String storeName, long startingOffset, long endingOffset);

    /** So many more records are applied, the last of which had this offset. */
    void onBatchRestored(TopicPartition partition, String storeName, long batchEndOffset, long numRestored);

    /** The store has caught up. */
    void onRestoreEnd(TopicPartition partition, String storeName, long totalRestored);

    /** The task has closed before the store caught up. */
    default void onRestoreSuspended(TopicPartition partition, String storeName, long totalRestored) {}
}
