package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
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
        Map<String, Claim> claims = new TreeMap<>();
        Map<TaskId, Set<String>> holders = new HashMap<>();
        List<Placement.Member> members = new ArrayList<>();
        Map<String, Set<String>> subscribed = new TreeMap<>();
        groupSubscription.groupSubscription().forEach((id, subscription) -> {
            subscribed.put(id, Set.copyOf(subscription.topics()));
            Claim claim = Claim.decode(subscription.userData());
            claims.put(id, claim);
            Set<TaskId> owned = group().tasksOf(subscription.ownedPartitions()).keySet();
            owned.forEach(task ->
                    holders.computeIfAbsent(task, key -> new HashSet<>()).add(id));
            members.add(new Placement.Member(id, claim.process(), claim.thread(), owned, claim.onDisk()));
        });
        NavigableMap<TaskId, Set<TopicPartition>> tasks = group().tasksOf(subscribed.values().stream()
                .flatMap(Set::stream)
                .distinct()
                .flatMap(topic -> cluster.partitionsForTopic(topic).stream())
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList());
        boolean stopsAll = claims.values().stream().anyMatch(Claim::stopsAll);

        Map<String, List<TaskId>> given = new HashMap<>();
        Set<String> waiting = new HashSet<>();
        Map<TaskId, String> placed = stopsAll ? Map.of() : Placement.place(tasks.navigableKeySet(), members);
        placed.forEach((task, wanted) -> {
            String member = readerOf(
                    tasks.getOrDefault(task, Set.of()), wanted, holders.getOrDefault(task, Set.of()), subscribed);
            // Whoever else still claims the task has to give it up first, which starts the next round.
            if (holders.getOrDefault(task, Set.of(member)).equals(Set.of(member))) {
                given.computeIfAbsent(member, key -> new ArrayList<>()).add(task);
            } else {
                waiting.add(member);
            }
        });

        ByteBuffer roster = rosterOf(claims, given).encode();
        Set<UUID> told = new HashSet<>();
        Map<String, Assignment> assignments = new HashMap<>();
        claims.forEach((member, claim) -> {
            Verdict verdict = new Verdict(
                    claims.size(),
                    waiting.contains(member),
                    stopsAll,
                    told.add(claim.process()) ? roster : Verdict.NO_ROSTER);
            assignments.put(
                    member,
                    new Assignment(
                            given.getOrDefault(member, List.of()).stream()
                                    .flatMap(task -> tasks.getOrDefault(task, Set.of()).stream())
                                    .filter(partition -> subscribed
                                            .getOrDefault(member, Set.of())
                                            .contains(partition.topic()))
                                    .toList(),
                            verdict.encode()));
        });
        group().led(members);
        return new GroupAssignment(assignments);
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
        group().heard(Verdict.decode(assignment.userData()));
    }

    /** A member drops an assignment with a topic that it has not subscribed to, as an older version may not have. */
    private static String readerOf(
            Set<TopicPartition> partitions, String wanted, Set<String> holders, Map<String, Set<String>> subscribed) {
        return Stream.of(List.of(wanted), holders, subscribed.keySet())
                .flatMap(Collection::stream)
                .filter(member -> partitions.stream()
                        .allMatch(partition ->
                                subscribed.getOrDefault(member, Set.of()).contains(partition.topic())))
                .findFirst()
                .orElse(wanted);
    }

    private static Roster rosterOf(Map<String, Claim> claims, Map<String, List<TaskId>> given) {
        Map<String, Set<TaskId>> tasksByHost = new TreeMap<>();
        claims.forEach((member, claim) -> tasksByHost
                .computeIfAbsent(claim.host(), host -> new TreeSet<>())
                .addAll(given.getOrDefault(member, List.of())));
        tasksByHost.remove("");
        return new Roster(tasksByHost);
    }

    private Group group() {
        return Objects.requireNonNull(group, "The assignor works only in a consumer that Millrace has made.");
    }
}
