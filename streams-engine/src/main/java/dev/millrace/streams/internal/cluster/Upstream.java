package dev.millrace.streams.internal.cluster;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.plan.Lineage;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.task.IdleTime;
import dev.millrace.streams.processor.TaskId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether anything is on its way to an instance's tasks. The group's offsets tell that of every instance: a task
 * above is through once it has committed its inputs' ends, and its metadata says which results it still holds back.
 */
public final class Upstream {
    public static final long LOOK_MS = 250;

    /** The brokers may have been away for a longer gap between two answers, and the producers with them. */
    private static final long LONGEST_GAP_MS = 2_000;

    private final Plan plan;
    private final String group;
    private final Brokers brokers;
    private final Time time;

    /** By sub-topology, all those that its records have been through. */
    private final Map<Integer, Set<Integer>> above = new HashMap<>();

    private final List<Feed> feeds = new ArrayList<>();
    private final Map<Integer, List<TopicPartition>> inputs = new HashMap<>();
    private @Nullable Layout laidOut;
    private volatile Lull last = Lull.NONE;

    /** A sink, by its index in its sub-topology, whose records get to the source. */
    private record Feed(int subtopology, int sink, String source) {}

    public Upstream(Plan plan, StreamsConfig config, Brokers brokers, Time time) {
        this.plan = plan;
        this.group = config.applicationId();
        this.brokers = brokers;
        this.time = time;
        Lineage lineage = new Lineage(plan.subtopologies(), topic -> true);
        for (Subtopology part : plan.subtopologies()) {
            Set<Integer> writers = new HashSet<>();
            for (Node.Source source : part.sources()) {
                Set<String> nodes =
                        lineage.above(source).stream().map(Node::name).collect(Collectors.toSet());
                for (Feed feed : feedsOf(source, nodes)) {
                    writers.add(feed.subtopology);
                    // In a loop a step would wait for its own results.
                    if (!nodes.contains(source.name())) {
                        feeds.add(feed);
                    }
                }
            }
            above.put(part.id(), writers);
        }
    }

    /** Any thread may call this. */
    public Lull last() {
        return last;
    }

    /**
     * Asks the brokers about these tasks and their inputs. Offsets are read before ends, so what a task above has written
     * with its last commit is within them.
     */
    public void look(Layout layout, Map<TaskId, Set<TopicPartition>> tasks) {
        Set<Integer> own = tasks.keySet().stream().map(TaskId::subtopology).collect(Collectors.toSet());
        Set<Integer> writers =
                own.stream().flatMap(id -> writersOf(id).stream()).collect(Collectors.toSet());
        Set<TopicPartition> partitions = new HashSet<>();
        tasks.values().forEach(partitions::addAll);
        writers.forEach(id -> partitions.addAll(inputsOf(id, layout)));
        Lull before = last;
        Lull now = Lull.NONE;
        try {
            long askedMs = time.milliseconds();
            Map<TopicPartition, OffsetAndMetadata> commits =
                    writers.isEmpty() ? Map.of() : Brokers.await(brokers.commits(group));
            Map<TopicPartition, Long> ends =
                    partitions.isEmpty() ? Map.of() : Brokers.await(brokers.offsets(partitions, OffsetSpec.latest()));
            long answeredMs = time.milliseconds();
            Map<Integer, Long> known =
                    answeredMs - before.askedMs() > LONGEST_GAP_MS ? Map.of() : before.quietSinceMs();
            Set<Integer> behind = writers.stream()
                    .filter(id -> !inputsOf(id, layout).stream()
                            .allMatch(input -> isThrough(commits.get(input), ends.get(input))))
                    .collect(Collectors.toSet());
            now = new Lull(
                    askedMs,
                    ends,
                    own.stream()
                            .filter(id -> Collections.disjoint(writersOf(id), behind))
                            .collect(Collectors.toMap(id -> id, id -> known.getOrDefault(id, answeredMs))),
                    feeds.stream()
                            .filter(feed -> writers.contains(feed.subtopology) && holds(feed, layout, commits))
                            .map(Feed::source)
                            .collect(Collectors.toSet()));
        } finally {
            last = now;
        }
    }

    private boolean holds(Feed feed, Layout layout, Map<TopicPartition, OffsetAndMetadata> commits) {
        return inputsOf(feed.subtopology, layout).stream()
                .map(commits::get)
                .anyMatch(commit -> commit == null || IdleTime.mayHold(commit.metadata(), feed.sink));
    }

    private static boolean isThrough(@Nullable OffsetAndMetadata commit, @Nullable Long end) {
        return commit != null && end != null && commit.offset() >= end;
    }

    private List<Feed> feedsOf(Node.Source source, Set<String> nodesAbove) {
        List<Feed> found = new ArrayList<>();
        for (Subtopology writer : plan.subtopologies()) {
            List<Node.Sink> sinks = writer.sinks();
            IntStream.range(0, sinks.size())
                    .filter(sink -> nodesAbove.contains(sinks.get(sink).name()))
                    .forEach(sink -> found.add(new Feed(writer.id(), sink, source.name())));
        }
        return found;
    }

    private Set<Integer> writersOf(int subtopology) {
        return above.getOrDefault(subtopology, Set.of());
    }

    @SuppressWarnings("ReferenceEquality") // Each set-up makes a new one.
    private List<TopicPartition> inputsOf(int subtopology, Layout layout) {
        if (layout != laidOut) {
            laidOut = layout;
            inputs.clear();
        }
        return inputs.computeIfAbsent(
                subtopology,
                id -> IntStream.range(0, layout.tasksOf(id))
                        .mapToObj(partition -> layout.inputsOf(new TaskId(id, partition)))
                        .flatMap(List::stream)
                        .toList());
    }
}
