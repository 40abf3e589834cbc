package dev.millrace.streams.internal.group;

import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.processor.TaskId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Which task reads which partition, by one plan. */
final class TaskMap {
    private final Plan plan;
    private final Map<String, Optional<Subtopology>> readers = new HashMap<>();

    TaskMap(Plan plan) {
        this.plan = plan;
    }

    /** Null if the plan does not read the topic. */
    @Nullable
    TaskId taskOf(TopicPartition partition) {
        return readers.computeIfAbsent(partition.topic(), topic -> Optional.ofNullable(plan.readerOf(topic)))
                .map(reader -> new TaskId(reader.id(), partition.partition()))
                .orElse(null);
    }

    Map<TaskId, Set<TopicPartition>> tasksOf(Collection<TopicPartition> partitions) {
        Map<TaskId, Set<TopicPartition>> tasks = new TreeMap<>();
        for (TopicPartition partition : partitions) {
            TaskId task = taskOf(partition);
            if (task != null) {
                tasks.computeIfAbsent(task, key -> new HashSet<>()).add(partition);
            }
        }
        return tasks;
    }

    /** Subscribes to every topic that a task may read. */
    void subscribe(Consumer<?, ?> consumer, ConsumerRebalanceListener listener) {
        List<String> topics = new ArrayList<>();
        List<String> patterns = new ArrayList<>();
        for (Subtopology subtopology : plan.subtopologies()) {
            for (Node.Source source : subtopology.sources()) {
                topics.addAll(source.topics());
                if (source.pattern() != null) {
                    patterns.add(withInlineFlags(source.pattern()));
                }
            }
        }
        if (patterns.isEmpty()) {
            consumer.subscribe(topics, listener);
        } else {
            topics.forEach(topic -> patterns.add(Pattern.quote(topic)));
            consumer.subscribe(Pattern.compile(String.join("|", patterns)), listener);
        }
    }

    /** A pattern's flags would be lost when its text is joined with others. */
    private static String withInlineFlags(Pattern pattern) {
        int flags = pattern.flags();
        String inline =
                ((flags & Pattern.CASE_INSENSITIVE) != 0 ? "i" : "") + ((flags & Pattern.COMMENTS) != 0 ? "x" : "");
        return "(?" + inline + ":" + ((flags & Pattern.LITERAL) != 0 ? Pattern.quote(pattern.pattern()) : pattern)
                + ")";
    }
}
