package dev.millrace.streams.simulator;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.utils.Utils;

/** A consumer's side of the classic protocol, with a cooperative assignor. */
@SuppressWarnings({"removal", "deprecation"}) // Only a real consumer is meant to make group metadata.
final class Membership {
    private static final int NO_GENERATION = -1;

    final FakeGroup group;
    private final FakeCluster cluster;
    private final World world;
    private final Link link;
    private final FakeConsumer consumer;
    private final String groupId;
    private final Optional<String> instanceId;
    private final long sessionMs;
    private final long heartbeatMs;
    private final long maxPollMs;
    private final Map<String, Object> settings;
    private ConsumerPartitionAssignor assignor;
    private List<String> topics;
    private ConsumerRebalanceListener listener;
    private FakeGroup.Member member;
    private int generation = NO_GENERATION;
    private ConsumerGroupMetadata metadata;
    private boolean rejoin = true;
    private boolean inRound;
    private boolean prepared;
    private RuntimeException fatal;
    private long polledMs;
    private long beatMs;

    Membership(FakeCluster cluster, Link link, FakeConsumer consumer, Map<String, Object> settings) {
        this.cluster = cluster;
        this.world = cluster.world;
        this.link = link;
        this.consumer = consumer;
        this.settings = settings;
        this.groupId = (String) settings.get(ConsumerConfig.GROUP_ID_CONFIG);
        this.group = cluster.group(groupId);
        this.instanceId = Optional.ofNullable((String) settings.get(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG));
        this.sessionMs = FakeCluster.number(settings, ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 45_000);
        this.heartbeatMs = FakeCluster.number(settings, ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 3_000);
        this.maxPollMs = FakeCluster.number(settings, ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, 300_000);
        this.metadata = new ConsumerGroupMetadata(groupId, NO_GENERATION, "", instanceId);
    }

    void subscribe(Collection<String> subscribed, ConsumerRebalanceListener callbacks) {
        List<?> assignors = (List<?>) settings.get(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG);
        assignor = (ConsumerPartitionAssignor) Utils.newInstance((Class<?>) assignors.get(0));
        if (assignor instanceof Configurable configurable) {
            configurable.configure(settings);
        }
        topics = subscribed.stream().sorted().toList();
        listener = callbacks;
    }

    ConsumerGroupMetadata metadata() {
        return metadata;
    }

    /** Whether the coordinator has dropped it, which it need not know yet. */
    boolean isZombie() {
        return !group.has(member);
    }

    void enforceRebalance() {
        rejoin = true;
    }

    /** What the heartbeat thread does. */
    void heartbeat() {
        long now = world.milliseconds();
        if (generation == NO_GENERATION || fatal != null || now - beatMs < heartbeatMs) {
            return;
        }
        beatMs = now;
        if (now - polledMs >= maxPollMs) {
            world.count(Event.POLL_INTERVAL_EXPIRED);
            leave(instanceId.isEmpty());
            return;
        }
        RuntimeException objection = group.objection(member.id, instanceId, generation);
        if (objection == null) {
            group.hear(member);
            rejoin |= !inRound && group.isJoining();
        } else if (!inRound) {
            refused(objection);
        }
    }

    /** Takes a round as far as it gets without waiting. */
    void poll() {
        polledMs = world.milliseconds();
        while (topics != null && fatal == null && link.isConnected() && (inRound ? member.answer != null : rejoin)) {
            if (inRound) {
                Object answer = member.answer;
                member.answer = null;
                take(answer);
            } else {
                join();
            }
            if (inRound && world.oneIn(2)) {
                break;
            }
        }
        if (fatal != null) {
            throw fatal;
        }
    }

    void checkCommit() {
        if (inRound) {
            throw new RebalanceInProgressException();
        } else if (generation == NO_GENERATION) {
            world.count(Event.ZOMBIE_FENCED_BY_GENERATION);
            throw new CommitFailedException();
        }
        try {
            group.checkCommit(member.id, instanceId, generation, false);
        } catch (CommitFailedException e) {
            refused(group.objection(member.id, instanceId, generation));
            throw e;
        } catch (RebalanceInProgressException e) {
            rejoin = true;
            throw e;
        }
    }

    void close(CloseOptions.GroupMembershipOperation operation) {
        try {
            Set<TopicPartition> owned = consumer.assignment();
            if (topics != null && !owned.isEmpty() && (inRound || generation == NO_GENERATION)) {
                listener.onPartitionsLost(owned);
            } else if (topics != null && !owned.isEmpty()) {
                listener.onPartitionsRevoked(owned);
            }
        } finally {
            boolean leaves = operation == CloseOptions.GroupMembershipOperation.DEFAULT
                    ? instanceId.isEmpty()
                    : operation == CloseOptions.GroupMembershipOperation.LEAVE_GROUP;
            leave(leaves && link.isConnected());
        }
    }

    private void leave(boolean tellCoordinator) {
        if (tellCoordinator) {
            group.leave(member);
        }
        member = null;
        generation = NO_GENERATION;
        inRound = false;
        prepared = false;
        rejoin = true;
    }

    private void refused(RuntimeException failure) {
        inRound = false;
        rejoin = true;
        if (failure instanceof FencedInstanceIdException) {
            world.count(Event.STATIC_MEMBER_FENCED);
            fatal = failure;
        } else if (!(failure instanceof RebalanceInProgressException)) {
            generation = NO_GENERATION;
            prepared = false;
            member = failure instanceof UnknownMemberIdException ? null : member;
        }
    }

    private void join() {
        Set<TopicPartition> owned = consumer.assignment();
        if (!prepared && generation == NO_GENERATION && !owned.isEmpty()) {
            world.trace(consumer, "lost", owned);
            world.count(Event.TASKS_LOST);
            try {
                listener.onPartitionsLost(owned);
            } finally {
                consumer.own(List.of());
            }
            return;
        }
        prepared = true;
        Subscription subscription = new Subscription(
                topics,
                assignor.subscriptionUserData(Set.copyOf(topics)),
                List.copyOf(owned),
                generation,
                Optional.empty());
        subscription.setGroupInstanceId(instanceId);
        inRound = true;
        if (member == null) {
            member = group.join(instanceId, sessionMs, maxPollMs, subscription);
        } else {
            group.rejoin(member, subscription);
        }
        world.trace(consumer, "joins as", member.id);
        link.at(Point.JOINED);
    }

    private void take(Object answer) {
        if (answer instanceof FakeGroup.Joined joined) {
            generation = joined.generation();
            group.sync(member, generation, joined.subscriptions() == null ? null : assign(joined.subscriptions()));
        } else if (answer instanceof Assignment assignment) {
            complete(assignment);
        } else {
            refused((RuntimeException) answer);
        }
    }

    private Map<String, Assignment> assign(Map<String, Subscription> subscriptions) {
        List<PartitionInfo> partitions = subscriptions.values().stream()
                .flatMap(subscription -> subscription.topics().stream())
                .distinct()
                .filter(cluster.topics::containsKey)
                .flatMap(topic -> cluster.topics.get(topic).partitions().stream())
                .toList();
        Map<String, Assignment> assignments = assignor.assign(
                        new Cluster("fake", List.of(FakeCluster.NODE), partitions, Set.of(), Set.of()),
                        new GroupSubscription(subscriptions))
                .groupAssignment();
        Set<TopicPartition> added = new HashSet<>();
        Set<TopicPartition> revoked = new HashSet<>();
        assignments.forEach((id, assignment) -> {
            List<TopicPartition> owned = subscriptions.get(id).ownedPartitions();
            added.addAll(without(assignment.partitions(), owned));
            revoked.addAll(without(owned, assignment.partitions()));
        });
        if (!Collections.disjoint(added, revoked)) {
            throw new IllegalStateException("The assignor has moved a partition that is still owned.");
        }
        return assignments;
    }

    private void complete(Assignment assignment) {
        inRound = false;
        prepared = false;
        metadata = new ConsumerGroupMetadata(groupId, generation, member.id, instanceId);
        rejoin = !assignment.partitions().stream().allMatch(partition -> topics.contains(partition.topic()));
        if (rejoin) {
            return;
        }
        Set<TopicPartition> revoked = without(consumer.assignment(), assignment.partitions());
        Set<TopicPartition> added = without(assignment.partitions(), consumer.assignment());
        world.trace(consumer, "gives up", revoked, "and gets", added, "in generation", generation);
        world.countIf(
                !revoked.isEmpty() && link.consumers.stream().anyMatch(FakeConsumer::isRestoring),
                Event.REBALANCE_DURING_A_RESTORE);
        List<RuntimeException> failures = new ArrayList<>();
        if (!revoked.isEmpty()) {
            world.count(Event.TASKS_REVOKED);
            link.at(Point.REVOKING);
            call(() -> listener.onPartitionsRevoked(revoked), failures);
            rejoin = true;
        }
        ByteBuffer data = assignment.userData();
        Assignment copy = new Assignment(assignment.partitions(), data == null ? null : data.duplicate());
        call(() -> assignor.onAssignment(copy, metadata), failures);
        consumer.own(assignment.partitions());
        call(() -> listener.onPartitionsAssigned(added), failures);
        if (!failures.isEmpty()) {
            throw failures.get(0) instanceof KafkaException first
                    ? first
                    : new KafkaException("A rebalance callback failed.", failures.get(0));
        }
    }

    private static void call(Runnable callback, List<RuntimeException> failures) {
        try {
            callback.run();
        } catch (RuntimeException e) {
            failures.add(e);
        }
    }

    private static Set<TopicPartition> without(Collection<TopicPartition> all, Collection<TopicPartition> some) {
        Set<TopicPartition> rest = new TreeSet<>(FakeCluster.IN_ORDER);
        all.stream().filter(partition -> !some.contains(partition)).forEach(rest::add);
        return rest;
    }
}
