package dev.millrace.streams;

import dev.millrace.streams.state.HostInfo;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One instance that has set {@code application.server}, as of the last rebalance. */
public interface StreamsMetadata {
    /** Where it answers. */
    HostInfo hostInfo();

    /** The stores of its tasks, and the global ones. */
    Set<String> stateStoreNames();

    /** The input partitions of its tasks. */
    Set<TopicPartition> topicPartitions();

    /** The input partitions of the tasks that it keeps warm copies for. */
    Set<TopicPartition> standbyTopicPartitions();

    /** The stores that it keeps warm copies of. */
    Set<String> standbyStateStoreNames();

    /** The host of {@link #hostInfo}. */
    default String host() {
        return hostInfo().host();
    }

    /** The port of {@link #hostInfo}. */
    default int port() {
        return hostInfo().port();
    }

    @Override
    boolean equals(@Nullable Object other);

    @Override
    int hashCode();
}
