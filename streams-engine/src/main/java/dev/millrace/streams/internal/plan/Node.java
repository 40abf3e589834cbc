package dev.millrace.streams.internal.plan;

import dev.millrace.streams.AutoOffsetReset;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.processor.StreamPartitioner;
import dev.millrace.streams.processor.TimestampExtractor;
import dev.millrace.streams.processor.TopicNameExtractor;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One step of a plan. Topics have their full names, with the application's prefix where they are internal. */
public sealed interface Node {
    String name();

    Origin origin();

    /** In the order in which they get each record. */
    List<String> children();

    /** Reads the topics, or those that match the pattern. A null reset leaves the policy to the settings. */
    record Source(
            String name,
            Origin origin,
            List<String> children,
            Set<String> topics,
            @Nullable Pattern pattern,
            Codec<Object> key,
            Codec<Object> value,
            TimestampExtractor extractor,
            @Nullable AutoOffsetReset reset)
            implements Node {}

    record Processor(
            String name,
            Origin origin,
            List<String> children,
            Operator<Object, Object, Object, Object> operator,
            Set<String> stores)
            implements Node {}

    /**
     * Writes the topic, or else the one that the extractor names for each record.
     *
     * @param windowBytes how many bytes at the end of a key do not count toward its partition
     */
    record Sink(
            String name,
            Origin origin,
            @Nullable String topic,
            @Nullable TopicNameExtractor<Object, Object> extractor,
            Codec<Object> key,
            Codec<Object> value,
            @Nullable StreamPartitioner<Object, Object> partitioner,
            int windowBytes)
            implements Node {
        @Override
        public List<String> children() {
            return List.of();
        }
    }
}
