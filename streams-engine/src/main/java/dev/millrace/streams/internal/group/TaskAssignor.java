package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Plugs {@link Placement} into the consumer, by the cooperative protocol's rules. The consumer makes it by reflection. */
public final class TaskAssignor implements ConsumerPartitionAssignor, Configurable {
    /** The consumer setting under which the member's {@link Group} travels. */
    static final String GROUP_KEY = "millrace.group";

    private @Nullable Group group;

    @Override
    public void configure(Map<String, ?> settings) {
        group = (Group) settings.get(GROUP_KEY);
    }

    @Override
    public String name() {
        return "millrace";
    }

    @Override
    public List<RebalanceProtocol> supportedProtocols() {
        return List.of(RebalanceProtocol.COOPERATIVE);
    }

    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        return group().joining().encode();
    }

    @Override
    public GroupAssignment assign(Cluster cluster, GroupSubscription groupSubscription) {
        Map<String, Subscription> subscriptions = groupSubscription.groupSubscription();
        Set<TopicPartition> partitions = new HashSet<>();
        Map<TaskId, Set<String>> holders = new HashMap<>();
        List<Placement.Member> members = new ArrayList<>();
        Set<String> topics = new HashSet<>();
        subscriptions.forEach((id, subscription) -> {
            topics.addAll(subscription.topics());
            Claim claim = Claim.decode(subscription.userData());
            Set<TaskId> owned = group().tasksOf(subscription.ownedPartitions()).keySet();
            owned.forEach(task ->
                    holders.computeIfAbsent(task, key -> new HashSet<>()).add(id));
            members.add(new Placement.Member(id, claim.process(), claim.thread(), owned, claim.onDisk()));
        });
        for (String topic : topics) {
            cluster.partitionsForTopic(topic)
                    .forEach(partition -> partitions.add(new TopicPartition(topic, partition.partition())));
        }
        NavigableMap<TaskId, Set<TopicPartition>> tasks = group().tasksOf(partitions);

        Map<String, List<TopicPartition>> given = new HashMap<>();
        Set<String> waiting = new HashSet<>();
        Placement.place(tasks.navigableKeySet(), members).forEach((task, member) -> {
            // Whoever else still claims the task has to give it up first, which starts the next round.
            if (holders.getOrDefault(task, Set.of(member)).equals(Set.of(member))) {
                given.computeIfAbsent(member, key -> new ArrayList<>()).addAll(tasks.getOrDefault(task, Set.of()));
            } else {
                waiting.add(member);
            }
        });

        Map<String, Assignment> assignments = new HashMap<>();
        for (String member : subscriptions.keySet()) {
            Verdict verdict = new Verdict(subscriptions.size(), waiting.contains(member));
            assignments.put(member, new Assignment(given.getOrDefault(member, List.of()), verdict.encode()));
        }
        group().led(members);
        return new GroupAssignment(assignments);
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
        group().heard(Verdict.decode(assignment.userData()));
    }

    private Group group() {
        return Objects.requireNonNull(group, "The assignor works only in a consumer that Millrace has made.");
    }
}
