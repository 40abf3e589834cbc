package dev.millrace.streams.internal.cluster;

import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * What the brokers held at one moment, as far as idle time depends on it.
 *
 * @param askedMs what was written before this time is within the ends
 * @param ends the high watermarks, so a reader that an open transaction holds up has not reached them
 * @param quietSinceMs for a sub-topology above which nothing has lag, since when each look has found that
 * @param awaited the sources to which results are still to come that some task above holds back
 */
public record Lull(long askedMs, Map<TopicPartition, Long> ends, Map<Integer, Long> quietSinceMs, Set<String> awaited) {
    public static final Lull NONE = new Lull(0, Map.of(), Map.of(), Set.of());
}
