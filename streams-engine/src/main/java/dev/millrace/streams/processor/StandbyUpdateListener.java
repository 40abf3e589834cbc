package dev.millrace.streams.processor;

import org.apache.kafka.common.TopicPartition;

/** Hears how the warm copies of stores follow their changelogs. */
public interface StandbyUpdateListener {
    /** Why a copy has stopped following. */
    enum SuspendReason {
        /** Another instance keeps it now. */
        MIGRATED,
        /** It has become the running task. */
        PROMOTED
    }

    /** A copy begins to follow from this offset. */
    void onUpdateStart(TopicPartition partition, String storeName, long startingOffset);

    /** So many more records are applied. */
    void onBatchLoaded(
            TopicPartition partition,
            String storeName,
            TaskId taskId,
            long batchEndOffset,
            long batchSize,
            long currentEndOffset);

    /** A copy has stopped following. */
    void onUpdateSuspended(
            TopicPartition partition, String storeName, long storeOffset, long currentEndOffset, SuspendReason reason);
}
