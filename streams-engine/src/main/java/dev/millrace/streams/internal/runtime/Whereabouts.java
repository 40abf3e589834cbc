package dev.millrace.streams.internal.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.KeyQueryMetadata;
import dev.millrace.streams.LagInfo;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetadata;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.cluster.Topics;
import dev.millrace.streams.internal.group.Roster;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.StoreSpec;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.state.HostInfo;
import dev.millrace.streams.status.TaskStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Answers which instance has which store and key, from the last round of the group. Any thread may call it. */
public final class Whereabouts {
    private final Plan plan;
    private final Shared shared;

    private record Host(
            HostInfo hostInfo,
            Set<String> stateStoreNames,
            Set<TopicPartition> topicPartitions,
            Set<TopicPartition> standbyTopicPartitions,
            Set<String> standbyStateStoreNames)
            implements StreamsMetadata {}

    Whereabouts(Plan plan, Shared shared) {
        this.plan = plan;
        this.shared = shared;
    }

    public List<StreamsMetadata> instances() {
        List<StreamsMetadata> hosts = new ArrayList<>();
        shared.controls()
                .roster
                .hosts()
                .forEach((host, holding) -> hosts.add(new Host(
                        hostOf(host),
                        storesOf(Stream.concat(plan.globals().stream(), subtopologiesOf(holding.active()))),
                        inputsOf(holding.active()),
                        inputsOf(holding.standby()),
                        storesOf(subtopologiesOf(holding.standby())))));
        return hosts;
    }

    /** Zero for an unknown store, and until the topics are set up. */
    public int partitionsOf(String store) {
        Topics topics = shared.supervisor().topics();
        return topics == null
                ? 0
                : ownerOf(store).map(part -> topics.layout().tasksOf(part.id())).orElse(0);
    }

    /** Null for an unknown store. The partitioner is given the store's first input topic and its partition count. */
    public @Nullable KeyQueryMetadata ofKey(
            String store, BiFunction<String, Integer, Optional<Set<Integer>>> partitioner) {
        if (plan.globals().stream()
                .flatMap(part -> part.stores().stream())
                .anyMatch(spec -> spec.name().equals(store))) {
            return new KeyQueryMetadata(
                    requireNonNullElse(
                            HostInfo.buildFromEndpoint(
                                    shared.config().getString(StreamsConfig.APPLICATION_SERVER_CONFIG)),
                            HostInfo.unavailable()),
                    Set.of(),
                    -1);
        }
        Subtopology owner = ownerOf(store).orElse(null);
        Roster roster = shared.controls().roster;
        int count = partitionsOf(store);
        if (owner == null || count == 0) {
            return owner == null ? null : KeyQueryMetadata.NOT_AVAILABLE;
        }
        String topic =
                inputsOf(new TaskId(owner.id(), 0)).findFirst().orElseThrow().topic();
        Set<Integer> chosen = partitioner.apply(topic, count).orElse(Set.of());
        if (chosen.size() != 1) {
            throw new IllegalArgumentException(
                    "The partitioner chose %d partitions for a key of \"%s\". Have it choose one."
                            .formatted(chosen.size(), store));
        }
        TaskId task = new TaskId(owner.id(), chosen.iterator().next());
        HostInfo active = null;
        Set<HostInfo> standbys = new HashSet<>();
        for (Map.Entry<String, Roster.Holding> host : roster.hosts().entrySet()) {
            if (host.getValue().active().contains(task)) {
                active = hostOf(host.getKey());
            } else if (host.getValue().standby().contains(task)) {
                standbys.add(hostOf(host.getKey()));
            }
        }
        return active == null
                ? KeyQueryMetadata.NOT_AVAILABLE
                : new KeyQueryMetadata(active, standbys, task.partition());
    }

    /** Asks the brokers where the changelogs end. A task that runs is its changelog's writer, and so never behind. */
    Map<String, Map<Integer, LagInfo>> lags(List<TaskSnapshot> tasks, List<Standby.Snapshot> standbys) {
        Map<TopicPartition, Long> positions = new HashMap<>();
        Map<String, String> names = new HashMap<>();
        BiConsumer<TaskId, @Nullable Map<TopicPartition, Long>> note =
                (task, restored) -> subtopologyOf(task).orElseThrow().stores().stream()
                        .filter(StoreSpec::logged)
                        .forEach(store -> {
                            TopicPartition changelog = new TopicPartition(store.changelogTopic(), task.partition());
                            positions.put(
                                    changelog,
                                    restored == null ? Long.MAX_VALUE : restored.getOrDefault(changelog, 0L));
                            names.put(store.changelogTopic(), store.name());
                        });
        tasks.forEach(
                task -> note.accept(task.taskId(), task.state() == TaskStatus.State.RUNNING ? null : task.restored()));
        standbys.forEach(standby -> note.accept(standby.taskId(), standby.committedOffsets()));
        Map<String, Map<Integer, LagInfo>> lags = new TreeMap<>();
        try {
            Brokers.await(shared.brokers().offsets(positions.keySet(), OffsetSpec.latest()))
                    .forEach((changelog, end) -> {
                        long position = Math.min(end, requireNonNull(positions.get(changelog)));
                        lags.computeIfAbsent(requireNonNull(names.get(changelog.topic())), name -> new TreeMap<>())
                                .put(changelog.partition(), new LagInfo(position, end));
                    });
        } catch (KafkaException e) {
            throw new StreamsException("The brokers did not say where the changelogs end. Try again.", e);
        }
        return lags;
    }

    private Optional<Subtopology> ownerOf(String store) {
        return plan.subtopologies().stream()
                .filter(part ->
                        part.stores().stream().anyMatch(spec -> spec.name().equals(store)))
                .findFirst();
    }

    /** Empty for a task of another instance whose topology is larger. */
    private Optional<Subtopology> subtopologyOf(TaskId task) {
        return plan.subtopologies().stream().skip(task.subtopology()).findFirst();
    }

    private Stream<Subtopology> subtopologiesOf(Set<TaskId> tasks) {
        return tasks.stream().flatMap(task -> subtopologyOf(task).stream());
    }

    private static Set<String> storesOf(Stream<Subtopology> parts) {
        return parts.flatMap(part -> part.stores().stream())
                .map(StoreSpec::name)
                .collect(Collectors.toUnmodifiableSet());
    }

    private Set<TopicPartition> inputsOf(Set<TaskId> tasks) {
        return tasks.stream().flatMap(this::inputsOf).collect(Collectors.toUnmodifiableSet());
    }

    private Stream<TopicPartition> inputsOf(TaskId task) {
        Topics topics = shared.supervisor().topics();
        return topics == null ? Stream.of() : topics.layout().inputsOf(task).stream();
    }

    private static HostInfo hostOf(String endpoint) {
        return requireNonNull(HostInfo.buildFromEndpoint(endpoint));
    }
}
