package dev.millrace.streams.internal.group;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.Plans;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.Topology;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.processor.TaskId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;

/** A group without a broker: processes that make claims, and take what a real {@link Round} decides. */
final class Assembly {
    static final long STATE = 1_000_000;

    final List<Peer> processes = new ArrayList<>();
    final Map<String, Object> settings = new HashMap<>(Map.of(
            "application.id",
            "app",
            "bootstrap.servers",
            "unused:1",
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.StringSerde.class));
    final Map<String, Integer> widths = new TreeMap<>();
    Topology topology;

    /** Of the last round: the user data, topics and partitions that the broker would store. */
    long bytes;

    private final Random ids = new Random(1);

    final class Peer {
        final UUID id = new UUID(ids.nextLong(), ids.nextLong());
        final List<Member> members = new ArrayList<>();
        final Map<TaskId, Copy> onDisk = new HashMap<>();
        final StreamsConfig config;
        final Plan plan;
        final Terms terms;
        Roster roster = Roster.EMPTY;
        boolean lacksRoster;

        Peer(Map<String, Object> own) {
            Map<String, Object> all = new HashMap<>(settings);
            all.putAll(own);
            config = new StreamsConfig(all);
            plan = Plans.of(topology, config);
            terms = Terms.of(plan, config);
        }

        Set<TaskId> active() {
            return members.stream().flatMap(member -> member.active().stream()).collect(Collectors.toSet());
        }

        Set<TaskId> standbys() {
            return members.stream()
                    .flatMap(member -> member.verdict.standbys().stream())
                    .collect(Collectors.toSet());
        }
    }

    final class Member {
        final Peer process;
        final MemberId id;
        final Set<TaskId> caughtUp = new HashSet<>();
        List<TopicPartition> partitions = List.of();
        Verdict verdict = Verdict.NONE;

        Member(Peer process, int thread) {
            this.process = process;
            this.id = new MemberId(new UUID(ids.nextLong(), ids.nextLong()), thread);
        }

        Set<TaskId> active() {
            return new TaskMap(process.plan).tasksOf(partitions).keySet();
        }

        Claim claim() {
            Map<TaskId, Copy> copies = new HashMap<>(id.thread() == 1 ? process.onDisk : Map.of());
            verdict.standbys()
                    .forEach(task -> copies.put(
                            task,
                            caughtUp.contains(task)
                                    ? new Copy(Copy.Kind.CAUGHT_UP, endOf(task))
                                    : new Copy(Copy.Kind.FOLLOWING, 0)));
            active().forEach(task -> copies.put(task, new Copy(Copy.Kind.ACTIVE, endOf(task))));
            return new Claim(
                    process.id, id, 0, false, process.roster.digest(), process.terms, verdict.promised(), copies);
        }

        Subscription subscription() {
            List<String> topics = process.plan.merged().sources().stream()
                    .flatMap(source -> source.topics().stream())
                    .toList();
            return new Subscription(topics, claim().encode(), partitions);
        }
    }

    /** Counts each of as many topics as there are widths. */
    Assembly(List<Integer> partitionCounts) {
        StreamsBuilder builder = new StreamsBuilder();
        for (int count : partitionCounts) {
            String topic = "shop.events-" + widths.size();
            widths.put(topic, count);
            builder.stream(topic).groupByKey().count();
        }
        topology = builder.build();
    }

    Peer add(int threads, Map<String, Object> own) {
        Peer process = new Peer(own);
        IntStream.rangeClosed(1, threads).forEach(thread -> process.members.add(new Member(process, thread)));
        processes.add(process);
        return process;
    }

    List<Member> members() {
        return processes.stream().flatMap(process -> process.members.stream()).toList();
    }

    Map<String, Subscription> subscriptions() {
        return members().stream().collect(Collectors.toMap(member -> member.id.toString(), Member::subscription));
    }

    /** The first process leads. */
    Map<String, Assignment> decide(Map<String, Subscription> subscriptions) {
        Peer leader = processes.get(0);
        List<PartitionInfo> partitions = new ArrayList<>();
        widths.forEach((topic, count) -> IntStream.range(0, count)
                .forEach(partition -> partitions.add(new PartitionInfo(topic, partition, null, null, null))));
        return new Round(new TaskMap(leader.plan), leader.terms, Policy.of(leader.plan, leader.config), subscriptions)
                .decide(new Cluster("id", List.of(), partitions, Set.of(), Set.of()), leader.roster);
    }

    /** Runs one round, checks the cooperative rules, and says whether some member would ask for another. */
    boolean round() {
        Map<String, Subscription> subscriptions = subscriptions();
        Map<String, Assignment> assignments = decide(subscriptions);
        Map<TopicPartition, Member> owners = new HashMap<>();
        members().forEach(member -> member.partitions.forEach(partition -> owners.put(partition, member)));
        bytes = 0;
        for (Member member : members()) {
            Subscription subscription = subscriptions.get(member.id.toString());
            Assignment assignment = assignments.get(member.id.toString());
            bytes += ConsumerProtocol.serializeSubscription(subscription).remaining()
                    + ConsumerProtocol.serializeAssignment(assignment).remaining()
                    + 250;
            assignment
                    .partitions()
                    .forEach(partition -> assertThat(owners.computeIfAbsent(partition, key -> member))
                            .isSameAs(member));
            Set<TaskId> before = member.active();
            member.partitions = assignment.partitions();
            member.verdict = Verdict.decode(assignment.userData());
            member.caughtUp.retainAll(member.verdict.standbys());
            before.forEach(task -> member.process.onDisk.put(task, new Copy(Copy.Kind.ON_DISK, endOf(task))));
            if (member.verdict.news() != null) {
                Roster roster = member.verdict.news().appliedTo(member.process.roster);
                member.process.lacksRoster = roster == null;
                member.process.roster = requireNonNullElse(roster, member.process.roster);
            }
        }
        processes.forEach(process -> process.onDisk.keySet().removeAll(process.active()));
        return members().stream()
                .anyMatch(member -> member.verdict.askAgain()
                        || member.process.lacksRoster
                        || !member.verdict.warmUps().isEmpty());
    }

    void catchUp() {
        members().forEach(member -> member.caughtUp.addAll(member.verdict.standbys()));
    }

    /** Runs rounds until nobody asks for another, and says how many that took. */
    int settle(int atMost) {
        int rounds = 1;
        for (; round(); rounds++) {
            assertThat(rounds).as("rounds").isLessThan(atMost);
            catchUp();
        }
        catchUp();
        return rounds;
    }

    private static long endOf(TaskId task) {
        return STATE + Math.floorMod(task.toString().hashCode() * 0x9E3779B97F4A7C15L, STATE);
    }
}
