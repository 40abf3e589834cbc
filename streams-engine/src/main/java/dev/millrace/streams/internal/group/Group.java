package dev.millrace.streams.internal.group;

import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.Rebalance;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/** One worker's membership of the consumer group, in terms of tasks. Everything runs on the worker's thread. */
public final class Group {
    private final Plan plan;
    private final MemberId self;
    private final Listener listener;
    private final Time time;
    private final Map<String, Optional<Subtopology>> readers = new HashMap<>();

    private Set<TaskId> tasks = Set.of();
    private final String host;
    private Verdict verdict = Verdict.NONE;
    private boolean stopsAll;
    private int membersBefore;
    private @Nullable Instant roundStart;
    private @Nullable Set<MemberId> ledMembers;

    /** The worker's side. The consumer calls it from inside {@code poll}, so it must not throw. */
    public interface Listener {
        default Set<TaskId> tasksOnDisk() {
            return Set.of();
        }

        /** These tasks are about to go to others. A commit still works. */
        default void revoked(Set<TaskId> tasks) {}

        /** Every task may already run elsewhere. Nothing may be committed. */
        default void lost() {}

        /**
         * A round has ended.
         *
         * @param tasks all that the worker has now
         * @param added the partitions that it did not have before
         */
        default void assigned(
                Map<TaskId, Set<TopicPartition>> tasks, Collection<TopicPartition> added, Rebalance round) {}

        /** This worker led the round that has just ended, which had exactly these members. */
        default void led(Set<MemberId> members) {}

        /** One worker of each process hears this after each round. */
        default void heard(Roster roster) {}

        /** A member has asked every instance to stop, and nobody has tasks any more. */
        void toldToStop();
    }

    public Group(Plan plan, MemberId self, String host, Listener listener, Time time) {
        this.host = host;
        this.plan = plan;
        this.self = self;
        this.listener = listener;
        this.time = time;
    }

    /** What the consumer that is passed to {@link #join} needs among its settings. */
    public Map<String, Object> consumerSettings() {
        return Map.of(
                ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                List.of(TaskAssignor.class),
                TaskAssignor.GROUP_KEY,
                this);
    }

    /** Call it before joining. */
    public void askAllToStop() {
        stopsAll = true;
    }

    public void join(Consumer<?, ?> consumer) {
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
            consumer.subscribe(topics, new Callbacks(consumer));
        } else {
            topics.forEach(topic -> patterns.add(Pattern.quote(topic)));
            consumer.subscribe(Pattern.compile(String.join("|", patterns)), new Callbacks(consumer));
        }
    }

    /** Whether a round is under way. The generation is then unsure, so a commit could fail for no reason. */
    public boolean isRebalancing() {
        return roundStart != null;
    }

    /** Whether the worker has every task that is meant for it. */
    public boolean isSettled() {
        return !isRebalancing() && !verdict.moreToCome();
    }

    Claim joining() {
        if (roundStart == null) {
            roundStart = Instant.ofEpochMilli(time.milliseconds());
        }
        ledMembers = null;
        return new Claim(self.id(), self.thread(), host, stopsAll, listener.tasksOnDisk());
    }

    void led(List<Placement.Member> members) {
        ledMembers = members.stream()
                .map(member -> new MemberId(member.process(), member.thread()))
                .collect(Collectors.toSet());
    }

    void heard(Verdict verdict) {
        this.verdict = verdict;
    }

    NavigableMap<TaskId, Set<TopicPartition>> tasksOf(Collection<TopicPartition> partitions) {
        NavigableMap<TaskId, Set<TopicPartition>> result = new TreeMap<>();
        for (TopicPartition partition : partitions) {
            readers.computeIfAbsent(partition.topic(), topic -> Optional.ofNullable(plan.readerOf(topic)))
                    .map(reader -> new TaskId(reader.id(), partition.partition()))
                    .ifPresent(task ->
                            result.computeIfAbsent(task, key -> new HashSet<>()).add(partition));
        }
        return result;
    }

    /** A pattern's flags would be lost when its text is joined with others. */
    private static String withInlineFlags(Pattern pattern) {
        int flags = pattern.flags();
        String inline =
                ((flags & Pattern.CASE_INSENSITIVE) != 0 ? "i" : "") + ((flags & Pattern.COMMENTS) != 0 ? "x" : "");
        return "(?" + inline + ":" + ((flags & Pattern.LITERAL) != 0 ? Pattern.quote(pattern.pattern()) : pattern)
                + ")";
    }

    private String cause() {
        if (membersBefore == 0) {
            return "joined the group";
        }
        if (verdict.members() == membersBefore) {
            return "tasks moved";
        }
        return verdict.members() > membersBefore ? "member joined" : "member left";
    }

    private static List<TaskId> without(Set<TaskId> tasks, Set<TaskId> others) {
        return tasks.stream().filter(task -> !others.contains(task)).sorted().toList();
    }

    private final class Callbacks implements ConsumerRebalanceListener {
        private final Consumer<?, ?> consumer;

        Callbacks(Consumer<?, ?> consumer) {
            this.consumer = consumer;
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            listener.revoked(tasksOf(partitions).keySet());
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            membersBefore = 0;
            verdict = Verdict.NONE;
            listener.lost();
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> added) {
            Map<TaskId, Set<TopicPartition>> assigned = tasksOf(consumer.assignment());
            long nowMs = time.milliseconds();
            Instant start = roundStart == null ? Instant.ofEpochMilli(nowMs) : roundStart;
            Rebalance round = new Rebalance(
                    start,
                    Thread.currentThread().getName(),
                    cause(),
                    nowMs - start.toEpochMilli(),
                    without(assigned.keySet(), tasks),
                    without(tasks, assigned.keySet()));
            tasks = Set.copyOf(assigned.keySet());
            membersBefore = verdict.members();
            roundStart = null;
            if (verdict.roster().hasRemaining()) {
                Roster roster = Roster.decode(verdict.roster());
                listener.heard(roster);
                if (!host.isEmpty() && !roster.tasksByHost().containsKey(host)) {
                    // A static member that returns is given its old verdict, and its new claim goes unseen.
                    consumer.enforceRebalance("application.server has changed");
                }
            }
            if (verdict.stopsAll()) {
                listener.toldToStop();
            }
            listener.assigned(assigned, added, round);
            if (ledMembers != null) {
                listener.led(ledMembers);
            }
        }
    }
}
