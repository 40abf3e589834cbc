package dev.millrace.streams.internal.plan;

import dev.millrace.streams.AutoOffsetReset;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.processor.StreamPartitioner;
import dev.millrace.streams.processor.TimestampExtractor;
import dev.millrace.streams.processor.TopicNameExtractor;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A node as it was declared. Internal topics lack the application's prefix, and serdes are not settled. */
public sealed interface Draft {
    String name();

    Origin origin();

    List<String> parents();

    record Source(
            String name,
            Origin origin,
            Set<String> topics,
            @Nullable Pattern pattern,
            SerdePair serdes,
            @Nullable TimestampExtractor extractor,
            @Nullable AutoOffsetReset reset)
            implements Draft {
        @Override
        public List<String> parents() {
            return List.of();
        }
    }

    record Processor(String name, Origin origin, List<String> parents, Operator<?, ?, ?, ?> operator)
            implements Draft {}

    /** With {@code byInnerKey}, all windows of one key go to one partition. */
    record Sink(
            String name,
            Origin origin,
            List<String> parents,
            @Nullable String topic,
            @Nullable TopicNameExtractor<?, ?> extractor,
            SerdePair serdes,
            @Nullable StreamPartitioner<?, ?> partitioner,
            boolean byInnerKey)
            implements Draft {}
}
