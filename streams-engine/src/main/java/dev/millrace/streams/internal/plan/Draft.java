package dev.millrace.streams.internal.plan;

import dev.millrace.streams.AutoOffsetReset;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.internal.operator.Processors;
import dev.millrace.streams.processor.StreamPartitioner;
import dev.millrace.streams.processor.TimestampExtractor;
import dev.millrace.streams.processor.TopicNameExtractor;
import dev.millrace.streams.processor.api.ProcessorWrapper;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A node as it was declared. Internal topics lack the application's prefix, and serdes are not settled. */
public sealed interface Draft {
    String name();

    Origin origin();

    List<String> parents();

    /** The same node with other parents. */
    Draft below(List<String> others);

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

        @Override
        public Source below(List<String> others) {
            return this;
        }
    }

    record Processor(String name, Origin origin, List<String> parents, Operator<?, ?, ?, ?> operator) implements Draft {
        Processor inside(ProcessorWrapper wrapper) {
            return new Processor(name, origin, parents, Processors.wrap(operator, name, wrapper));
        }

        @Override
        public Processor below(List<String> others) {
            return new Processor(name, origin, others, operator);
        }
    }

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
            implements Draft {
        @Override
        public Sink below(List<String> others) {
            return new Sink(name, origin, others, topic, extractor, serdes, partitioner, byInnerKey);
        }
    }
}
