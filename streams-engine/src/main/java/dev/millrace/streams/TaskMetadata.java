package dev.millrace.streams;

import dev.millrace.streams.processor.TaskId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** A snapshot of one task. */
public interface TaskMetadata {
    /** Its id. */
    TaskId taskId();

    /** The partitions that it reads. */
    Set<TopicPartition> topicPartitions();

    /** Each partition's committed offset, or -1. */
    Map<TopicPartition, Long> committedOffsets();

    /** Each partition's end, where it is known. */
    Map<TopicPartition, Long> endOffsets();

    /** Since when it has had records, but waited for another input. */
    Optional<Long> timeCurrentIdlingStarted();
}
