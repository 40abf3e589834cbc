package dev.millrace.streams.internal.cluster;

import static dev.millrace.streams.internal.cluster.Brokers.await;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.internal.plan.Asset;
import dev.millrace.streams.internal.plan.Inventory;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** What earlier versions of an application have left on the brokers. It only reads. */
final class Remains {
    /** A changelog of more offsets is not read to see whether tombstones have emptied it. */
    private static final long LONGEST_READ = 50_000;

    private static final String CHANGELOG = "-changelog";
    private static final Pattern INTERNAL =
            Pattern.compile(".*(-changelog|-repartition|-subscription-(registration|response)-topic|-[0-9]{10}-topic)");
    private static final Pattern GENERATED = Pattern.compile("(COGROUP)?(KSTREAM|KTABLE)-[A-Z-]+-[0-9]{10}.*");

    private final String applicationId;
    private final Brokers brokers;
    private final Glimpse glimpse;
    private @Nullable Map<TopicPartition, Long> committed;

    Remains(String applicationId, Brokers brokers, Glimpse glimpse) {
        this.applicationId = applicationId;
        this.brokers = brokers;
        this.glimpse = glimpse;
    }

    /**
     * The internal topics of an application that has run without a record, as under Kafka Streams. Another application's
     * id may start with ours, so a topic counts only if the plan has it, our group reads it, or its name can be no other's.
     */
    Inventory unrecorded(Plan plan) {
        String prefix = applicationId + "-";
        Set<String> planned = Inventory.of(plan).assets().stream()
                .map(asset -> asset.topic(applicationId))
                .collect(Collectors.toSet());
        Set<String> usersOwn = plan.merged().nodes().stream()
                .flatMap(node -> node instanceof Node.Source source
                        ? source.topics().stream()
                        : Stream.ofNullable(node instanceof Node.Sink sink ? sink.topic() : null))
                .filter(topic -> !planned.contains(topic))
                .collect(Collectors.toSet());
        List<Asset> found = new ArrayList<>();
        for (String topic : new TreeSet<>(brokers.topicNames())) {
            if (topic.startsWith(prefix) && INTERNAL.matcher(topic).matches() && !usersOwn.contains(topic)) {
                String name = topic.substring(prefix.length());
                Asset asset = name.endsWith(CHANGELOG)
                        ? Asset.unrecorded(
                                name.substring(0, name.length() - CHANGELOG.length()), Asset.Medium.CHANGELOG)
                        : Asset.unrecorded(name, Asset.Medium.REPARTITION);
                if (planned.contains(topic) || isOurs(asset, topic)) {
                    found.add(asset);
                }
            }
        }
        return new Inventory(found.isEmpty() || committed().isEmpty() ? List.of() : found);
    }

    /** Whether there is state or an unread record to lose. What is not on the brokers is there if anything was processed. */
    boolean hasContents(Asset asset) {
        if (asset.medium() != Asset.Medium.CHANGELOG && asset.medium() != Asset.Medium.REPARTITION) {
            return committed().values().stream().anyMatch(offset -> offset > 0);
        }
        String topic = asset.topic(applicationId);
        TopicDescription found = brokers.describe(List.of(topic), "Read").get(topic);
        if (found == null) {
            return false;
        }
        Set<TopicPartition> partitions = found.partitions().stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .collect(Collectors.toSet());
        Map<TopicPartition, Long> from = new HashMap<>(await(brokers.offsets(partitions, OffsetSpec.earliest())));
        Map<TopicPartition, Long> ends = await(brokers.offsets(partitions, OffsetSpec.latest()));
        Map<TopicPartition, Long> readable = await(brokers.readableEnds(partitions));
        // An open transaction may hide records, and may yet commit its own.
        if (partitions.stream()
                .anyMatch(partition -> readable.getOrDefault(partition, 0L) < ends.getOrDefault(partition, 0L))) {
            return true;
        }
        if (asset.medium() == Asset.Medium.REPARTITION) {
            from.replaceAll((partition, start) -> Math.max(start, committed().getOrDefault(partition, 0L)));
            return !glimpse.read(from, ends, record -> false);
        }
        return sum(ends) - sum(from) > LONGEST_READ || hasLiveKeys(from, ends);
    }

    private boolean hasLiveKeys(Map<TopicPartition, Long> from, Map<TopicPartition, Long> ends) {
        Set<List<Object>> live = new HashSet<>();
        glimpse.read(from, ends, record -> {
            List<Object> key = List.of(record.partition(), Bytes.wrap(requireNonNullElse(record.key(), new byte[0])));
            if (record.value() == null) {
                live.remove(key);
            } else {
                live.add(key);
            }
            return true;
        });
        return !live.isEmpty();
    }

    private boolean isOurs(Asset asset, String topic) {
        String name = asset.name();
        return GENERATED.matcher(name).matches()
                || !name.contains("-")
                || committed().keySet().stream()
                        .map(TopicPartition::topic)
                        .anyMatch(read -> read.equals(topic) || name.startsWith(read + "-STATE-STORE-"));
    }

    private Map<TopicPartition, Long> committed() {
        if (committed == null) {
            try {
                committed = await(brokers.committedOffsets(applicationId));
            } catch (AuthorizationException e) {
                throw Obstacle.denied("Read", "the group \"%s\"".formatted(applicationId), e);
            }
        }
        return committed;
    }

    private static long sum(Map<TopicPartition, Long> offsets) {
        return offsets.values().stream().mapToLong(Long::longValue).sum();
    }
}
