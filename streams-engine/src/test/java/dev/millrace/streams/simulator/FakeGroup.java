package dev.millrace.streams.simulator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.IllegalGenerationException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.UnknownMemberIdException;

/** The coordinator of one group on the classic protocol, with its offsets. */
final class FakeGroup {
    private static final Assignment NOTHING = new Assignment(List.of());

    final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();

    /** The transactions that have sent offsets, and whose markers have not followed. */
    final List<Transaction> pending = new ArrayList<>();

    private final FakeCluster cluster;
    private final World world;
    private final List<Member> members = new ArrayList<>();
    private State state = State.STABLE;
    private int generation;
    private Member leader;
    private long roundDeadlineMs;
    private int ids;

    enum State {
        JOINING,
        SYNCING,
        STABLE
    }

    /** What a member id stands for. The answers to its requests wait here until its consumer polls. */
    static final class Member {
        final String id;
        final Optional<String> instanceId;
        private final long sessionMs;
        private final long rebalanceMs;
        private Subscription subscription;
        private Assignment assignment = NOTHING;
        private long heardMs;
        private boolean awaitsJoin;
        private boolean awaitsSync;

        /** A {@link Joined}, an {@link Assignment}, or the exception that the request has failed with. */
        Object answer;

        private Member(String id, Optional<String> instanceId, long sessionMs, long rebalanceMs) {
            this.id = id;
            this.instanceId = instanceId;
            this.sessionMs = sessionMs;
            this.rebalanceMs = rebalanceMs;
        }
    }

    /** The subscriptions are null unless the member is to assign. */
    record Joined(int generation, Map<String, Subscription> subscriptions) {}

    FakeGroup(FakeCluster cluster) {
        this.cluster = cluster;
        this.world = cluster.world;
    }

    boolean has(Member member) {
        return members.contains(member);
    }

    boolean isJoining() {
        return state == State.JOINING;
    }

    /** Why a request under this identity is refused, or null. */
    RuntimeException objection(String memberId, Optional<String> instanceId, int claimedGeneration) {
        for (Member member : members) {
            if (member.id.equals(memberId)) {
                return claimedGeneration == generation ? null : new IllegalGenerationException();
            } else if (instanceId.isPresent() && instanceId.equals(member.instanceId)) {
                return new FencedInstanceIdException("Another consumer has the same group.instance.id.");
            }
        }
        return new UnknownMemberIdException();
    }

    void hear(Member member) {
        member.heardMs = world.milliseconds();
    }

    Member join(Optional<String> instanceId, long sessionMs, long rebalanceMs, Subscription subscription) {
        Member member = new Member("member-" + ++ids, instanceId, sessionMs, rebalanceMs);
        Member replaced = withInstanceId(instanceId);
        member.subscription = subscription;
        members.add(member);
        hear(member);
        if (replaced != null) {
            world.count(Event.STATIC_MEMBER_RETURNED);
            members.remove(replaced);
            fail(replaced, new FencedInstanceIdException("Another consumer has the same group.instance.id."));
            member.assignment = replaced.assignment;
            leader = leader == replaced ? member : leader;
        }
        if (replaced != null && state == State.STABLE) {
            member.answer = new Joined(generation, null);
        } else {
            awaitJoin(member);
        }
        return member;
    }

    void rejoin(Member member, Subscription subscription) {
        RuntimeException objection = objection(member.id, member.instanceId, generation);
        if (objection != null) {
            member.answer = objection;
            return;
        }
        boolean same = isSame(member.subscription, subscription);
        member.subscription = subscription;
        hear(member);
        if (same && (state == State.SYNCING || (state == State.STABLE && member != leader))) {
            member.answer = joined(member);
        } else {
            awaitJoin(member);
        }
    }

    /** The assignments are null unless the member has assigned. */
    void sync(Member member, int claimedGeneration, Map<String, Assignment> assignments) {
        RuntimeException objection = objection(member.id, member.instanceId, claimedGeneration);
        if (objection != null || state == State.JOINING) {
            member.answer = objection != null ? objection : new RebalanceInProgressException();
            return;
        }
        member.awaitsSync = true;
        if (state == State.SYNCING && member == leader) {
            members.forEach(each -> each.assignment = assignments.getOrDefault(each.id, NOTHING));
            state = State.STABLE;
        }
        for (Member each : members) {
            if (state == State.STABLE && each.awaitsSync) {
                each.awaitsSync = false;
                each.answer = each.assignment;
                hear(each);
            }
        }
    }

    void leave(Member member) {
        if (members.remove(member)) {
            world.trace(member.id, "is out of the group");
            fail(member, new UnknownMemberIdException());
            beginRound();
            completeJoin();
        }
    }

    /** Says whether there was such a member. */
    boolean remove(String instanceId) {
        Member member = withInstanceId(Optional.of(instanceId));
        leave(member);
        return member != null;
    }

    /** Checks the member and its generation, and never who owns the partitions. */
    void checkCommit(String memberId, Optional<String> instanceId, int claimedGeneration, boolean transactional) {
        RuntimeException objection = objection(memberId, instanceId, claimedGeneration);
        if (objection != null) {
            world.count(Event.ZOMBIE_FENCED_BY_GENERATION);
            throw objection instanceof FencedInstanceIdException ? objection : new CommitFailedException();
        } else if (!transactional && state == State.SYNCING) {
            throw new RebalanceInProgressException();
        }
        world.countIf(state != State.STABLE, Event.REBALANCE_DURING_A_COMMIT);
    }

    void commit(Map<TopicPartition, OffsetAndMetadata> committed) {
        world.trace("commit", committed);
        offsets.putAll(committed);
        cluster.witness.committed(committed);
    }

    boolean withholds(Set<TopicPartition> partitions) {
        return pending.stream().anyMatch(open -> !Collections.disjoint(open.offsets.keySet(), partitions));
    }

    /** A member that waits for an answer keeps its session. A static one that misses a round keeps its place. */
    void expire() {
        long now = world.milliseconds();
        for (Member member : List.copyOf(members)) {
            if (!member.awaitsJoin && !member.awaitsSync && now - member.heardMs >= member.sessionMs) {
                world.count(Event.SESSION_EXPIRED);
                leave(member);
            }
        }
        if (state == State.JOINING && now >= roundDeadlineMs) {
            members.removeIf(member -> !member.awaitsJoin && member.instanceId.isEmpty());
            endJoin();
        } else if (state == State.SYNCING && now >= roundDeadlineMs) {
            members.stream().filter(member -> !member.awaitsSync).toList().forEach(this::leave);
        }
    }

    private void awaitJoin(Member member) {
        member.awaitsJoin = true;
        beginRound();
        completeJoin();
    }

    private void beginRound() {
        if (state != State.JOINING) {
            state = State.JOINING;
            renewDeadline();
            members.stream()
                    .filter(member -> member.awaitsSync)
                    .forEach(member -> fail(member, new RebalanceInProgressException()));
        }
    }

    private void completeJoin() {
        if (members.stream().allMatch(member -> member.awaitsJoin)) {
            endJoin();
        }
    }

    private void endJoin() {
        List<Member> joined =
                members.stream().filter(member -> member.awaitsJoin).toList();
        renewDeadline();
        if (joined.isEmpty() && !members.isEmpty()) {
            return;
        }
        generation++;
        state = members.isEmpty() ? State.STABLE : State.SYNCING;
        leader = joined.isEmpty() || joined.contains(leader) ? leader : world.pick(joined);
        world.trace("generation", generation, "has", members.size(), "members");
        for (Member member : joined) {
            member.awaitsJoin = false;
            member.answer = joined(member);
            hear(member);
        }
    }

    private Joined joined(Member member) {
        if (member != leader) {
            return new Joined(generation, null);
        }
        Map<String, Subscription> all = new LinkedHashMap<>();
        members.forEach(each -> all.put(each.id, each.subscription));
        return new Joined(generation, all);
    }

    private void renewDeadline() {
        roundDeadlineMs = world.milliseconds()
                + members.stream().mapToLong(member -> member.rebalanceMs).max().orElse(0);
    }

    private Member withInstanceId(Optional<String> instanceId) {
        return members.stream()
                .filter(member -> instanceId.isPresent() && instanceId.equals(member.instanceId))
                .findFirst()
                .orElse(null);
    }

    private void fail(Member member, RuntimeException failure) {
        if (member.awaitsJoin || member.awaitsSync) {
            member.answer = failure;
            member.awaitsJoin = false;
            member.awaitsSync = false;
            hear(member);
        }
    }

    private static boolean isSame(Subscription one, Subscription other) {
        return one.topics().equals(other.topics())
                && Objects.equals(one.userData(), other.userData())
                && one.ownedPartitions().equals(other.ownedPartitions())
                && one.generationId().equals(other.generationId());
    }
}
