package dev.millrace.streams.internal.cluster;

import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.RepartitionTopic;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.processor.TaskId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * How many partitions each repartition topic needs and how many tasks each sub-topology has, given the user's topics. A
 * sub-topology whose pattern matches nothing yet has no tasks, and the topics below it have no partitions.
 */
public final class Layout {
    private final Plan plan;
    private final Map<String, Integer> partitions;
    private final Map<Integer, Integer> tasks = new HashMap<>();

    /**
     * Works the counts out.
     *
     * @param inputs the partition count of each of the user's source topics
     * @param existing that of each repartition topic which exists, and keeps it if the inputs have grown since
     * @throws TopologyException if topics that are joined cannot have equal counts
     */
    Layout(Plan plan, Map<String, Integer> inputs, Map<String, Integer> existing) {
        this.plan = plan;
        this.partitions = new HashMap<>(inputs);
        plan.repartitionTopics()
                .values()
                .forEach(topic -> topic.partitions().ifPresent(n -> partitions.put(topic.name(), n)));
        plan.copartitionGroups().forEach(this::pin);
        existing.forEach(partitions::putIfAbsent);
        plan.copartitionGroups().forEach(this::pin);
        Set<String> pinned = Set.copyOf(partitions.keySet());
        // Counts only grow, and never past the widest input, so this ends.
        Map<String, Integer> before;
        do {
            before = Map.copyOf(partitions);
            spread(pinned);
        } while (!before.equals(partitions));
        plan.copartitionGroups()
                .forEach(group -> requireEqual(group.stream().sorted().toList()));
    }

    public int partitionsOf(String topic) {
        return partitions.getOrDefault(topic, 0);
    }

    /** How many partitions the tasks read in all. */
    public int inputPartitions() {
        return partitions.values().stream().mapToInt(Integer::intValue).sum();
    }

    public int tasksOf(int subtopology) {
        return tasks.getOrDefault(subtopology, 0);
    }

    public List<TopicPartition> inputsOf(TaskId task) {
        return partitions.keySet().stream()
                .sorted()
                .filter(topic -> {
                    Subtopology reader = plan.readerOf(topic);
                    return reader != null
                            && reader.id() == task.subtopology()
                            && task.partition() < partitionsOf(topic);
                })
                .map(topic -> new TopicPartition(topic, task.partition()))
                .toList();
    }

    /** Whether the task's internal topics were made with it in mind. */
    public boolean covers(TaskId task) {
        return task.partition() < tasksOf(task.subtopology());
    }

    /** Gives a group's repartition topics the count of those members whose count cannot change. */
    private void pin(Set<String> group) {
        List<String> given =
                group.stream().filter(partitions::containsKey).sorted().toList();
        requireEqual(given);
        if (!given.isEmpty()) {
            group.forEach(topic -> partitions.put(topic, partitionsOf(given.get(0))));
        }
    }

    private void spread(Set<String> pinned) {
        for (Map.Entry<String, Integer> topic : partitions.entrySet()) {
            Subtopology reader = plan.readerOf(topic.getKey());
            if (reader != null) {
                tasks.merge(reader.id(), topic.getValue(), Math::max);
            }
        }
        for (Subtopology subtopology : plan.subtopologies()) {
            for (Node.Sink sink : subtopology.sinks()) {
                RepartitionTopic topic =
                        sink.topic() == null ? null : plan.repartitionTopics().get(sink.topic());
                if (topic != null && !pinned.contains(topic.name())) {
                    partitions.merge(topic.name(), tasksOf(subtopology.id()), Math::max);
                }
            }
        }
        for (Set<String> group : plan.copartitionGroups()) {
            int widest = group.stream().mapToInt(this::partitionsOf).max().orElse(0);
            group.stream().filter(topic -> !pinned.contains(topic)).forEach(topic -> partitions.put(topic, widest));
        }
    }

    private void requireEqual(List<String> topics) {
        if (topics.stream().map(this::partitionsOf).distinct().count() > 1) {
            throw new TopologyException(("Cannot join %s: the counts must match. Call repartition() on one side before"
                            + " the join, or give the topics equal partition counts.")
                    .formatted(topics.stream()
                            .map(topic -> "\"%s\" (%d partitions)".formatted(topic, partitionsOf(topic)))
                            .collect(Collectors.joining(" with "))));
        }
    }
}
