package dev.millrace.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.Topology;
import dev.millrace.streams.internal.group.Copy;
import dev.millrace.streams.internal.group.Group;
import dev.millrace.streams.internal.group.MemberId;
import dev.millrace.streams.internal.group.TaskAssignor;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.processor.TaskId;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Time;

/** How long the group's leader takes for a round of a very large application. No broker takes part. */
final class Assignments {
    private static final int SUBTOPOLOGIES = 10;
    private static final int PARTITIONS = 1_000;
    private static final int INSTANCES = 200;
    private static final int THREADS = 2;

    private final Topology topology;
    private final List<String> topics = IntStream.range(0, SUBTOPOLOGIES)
            .mapToObj(number -> "events-" + number)
            .toList();
    private final Map<String, Member> members = new LinkedHashMap<>();

    private static final class Member implements Group.Listener {
        final TaskAssignor assignor = new TaskAssignor();
        List<TopicPartition> owned = List.of();
        Map<TaskId, Copy> copies = Map.of();

        @Override
        public Map<TaskId, Copy> copies() {
            return copies;
        }

        @Override
        public void toldToStop() {
            throw new IllegalStateException("Nobody asked to stop.");
        }
    }

    private Assignments() {
        StreamsBuilder builder = new StreamsBuilder();
        topics.forEach(topic -> builder.stream(topic).groupByKey().count());
        this.topology = builder.build();
    }

    static String measure(Bench unused) {
        Assignments group = new Assignments();
        IntStream.range(1, INSTANCES).forEach(group::addInstance);
        List<String> lines = new ArrayList<>();
        lines.add(group.round("The first, in a cold JVM"));
        group.addInstance(INSTANCES);
        lines.add(group.round("An instance joins"));
        group.members.keySet().removeIf(id -> id.startsWith("7-"));
        lines.add(group.round("An instance leaves"));
        return "%,d tasks with one standby each, on %d instances of %d threads in three zones:%n%n"
                        .formatted(SUBTOPOLOGIES * PARTITIONS, INSTANCES, THREADS)
                + Report.table(lines, "Round", "The leader's time, ms");
    }

    private void addInstance(int number) {
        StreamsConfig config = new StreamsConfig(Map.of(
                "application.id",
                "large",
                "bootstrap.servers",
                "unused:1",
                "default.key.serde",
                Serdes.StringSerde.class,
                "default.value.serde",
                Serdes.StringSerde.class,
                "num.standby.replicas",
                1,
                "rack.aware.assignment.tags",
                "zone",
                "client.tag.zone",
                "zone-" + number % 3,
                "application.server",
                "instance-" + number + ":8080"));
        Plan plan = planOf(config);
        UUID process = UUID.randomUUID();
        for (int thread = 1; thread <= THREADS; thread++) {
            Member member = new Member();
            Group.Identity self = new Group.Identity(process, new MemberId(UUID.randomUUID(), thread), 15_000);
            member.assignor.configure(new Group(plan, config, self, member, Time.SYSTEM).consumerSettings());
            members.put(number + "-" + thread, member);
        }
    }

    private String round(String title) {
        Map<String, Subscription> subscriptions = new HashMap<>();
        members.forEach((id, member) -> subscriptions.put(
                id, new Subscription(topics, member.assignor.subscriptionUserData(Set.copyOf(topics)), member.owned)));
        List<PartitionInfo> partitions = topics.stream()
                .flatMap(topic -> IntStream.range(0, PARTITIONS)
                        .mapToObj(partition -> new PartitionInfo(topic, partition, null, null, null)))
                .toList();
        org.apache.kafka.common.Cluster metadata =
                new org.apache.kafka.common.Cluster("id", List.of(), partitions, Set.of(), Set.of());
        TaskAssignor leader = members.values().iterator().next().assignor;

        long start = System.nanoTime();
        Map<String, Assignment> assignments =
                leader.assign(metadata, new GroupSubscription(subscriptions)).groupAssignment();
        double millis = (System.nanoTime() - start) / 1e6;

        members.forEach((id, member) -> {
            member.owned = requireNonNull(assignments.get(id)).partitions();
            member.copies = member.owned.stream()
                    .collect(Collectors.toMap(
                            partition -> new TaskId(topics.indexOf(partition.topic()), partition.partition()),
                            partition -> new Copy(Copy.Kind.ACTIVE, 1_000_000)));
        });
        return Report.line(title, Report.number(millis, 0));
    }

    /** Only the engine's own classes can ask a topology for its plan. */
    private Plan planOf(StreamsConfig config) {
        try {
            Method plan = Topology.class.getDeclaredMethod("plan", StreamsConfig.class);
            plan.setAccessible(true);
            return (Plan) plan.invoke(topology, config);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The engine has changed.", e);
        }
    }
}
