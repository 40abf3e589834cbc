package dev.millrace.streams.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.state.StoreSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds each store and repartition topic of a plan, and what lies above and below it across sub-topologies. */
final class Survey {
    private final Plan plan;
    private final Lineage lineage;

    /** Each store under the first node that uses it. */
    private final Map<String, List<StoreSpec>> owned = new HashMap<>();

    Survey(Plan plan) {
        this.plan = plan;
        this.lineage = new Lineage(plan.subtopologies(), plan.repartitionTopics()::containsKey);
        for (Subtopology part : plan.subtopologies()) {
            // A processor may give its stores as a set whose order differs from run to run.
            for (StoreSpec store : part.stores().stream()
                    .sorted(Comparator.comparing(StoreSpec::name))
                    .toList()) {
                part.nodes().stream()
                        .filter(node -> node instanceof Node.Processor user
                                && user.stores().contains(store.name()))
                        .findFirst()
                        .ifPresent(owner -> owned.computeIfAbsent(owner.name(), name -> new ArrayList<>())
                                .add(store));
            }
        }
    }

    List<Asset> assets() {
        Map<String, Asset> assets = new LinkedHashMap<>();
        for (Subtopology part : plan.subtopologies()) {
            for (Node node : part.nodes()) {
                for (StoreSpec store : storesOf(node)) {
                    Role role = plan.storeRoles().get(store.name());
                    Asset.Medium medium = mediumOf(store);
                    Asset asset = at(
                            node,
                            store.name(),
                            medium,
                            role == null ? "processor's " + store.family() + " store" : role.kind(),
                            medium == Asset.Medium.DISK ? part.id() : 0);
                    assets.put(asset.id(), asset);
                }
                String topic = repartitionOf(node);
                if (topic != null) {
                    RepartitionTopic found =
                            requireNonNull(plan.repartitionTopics().get(topic));
                    Asset asset = at(
                            node,
                            found.shortName(),
                            Asset.Medium.REPARTITION,
                            found.role().kind(),
                            0);
                    assets.putIfAbsent(asset.id(), asset);
                }
            }
        }
        return List.copyOf(assets.values());
    }

    private Asset at(Node node, String name, Asset.Medium medium, String kind, int subtopology) {
        Set<String> sources = new HashSet<>();
        int depth = 0;
        for (Node above : lineage.above(node)) {
            depth += storesOf(above).size();
            if (above instanceof Node.Source source) {
                Stream.concat(
                                source.topics().stream(),
                                Stream.ofNullable(source.pattern()).map(Pattern::pattern))
                        .filter(topic -> !plan.repartitionTopics().containsKey(topic))
                        .forEach(topic -> sources.add(Asset.plain(topic)));
            }
        }
        return new Asset(Asset.plain(name), medium, kind, subtopology, sources, depth, endsAmong(lineage.below(node)));
    }

    /** All the user's topics that the plan writes, and its named stores. */
    Set<String> ends() {
        return endsAmong(plan.merged().nodes());
    }

    private Set<String> endsAmong(Collection<Node> some) {
        Set<String> ends = new HashSet<>();
        for (Node node : some) {
            storesOf(node).stream()
                    .filter(store -> !Asset.looksGenerated(store.name()))
                    .forEach(store -> ends.add(Asset.plain(store.name())));
            if (node instanceof Node.Sink sink && sink.topic() != null && repartitionOf(sink) == null) {
                ends.add(sink.topic());
            }
        }
        return ends;
    }

    private List<StoreSpec> storesOf(Node node) {
        return owned.getOrDefault(node.name(), List.of());
    }

    private @Nullable String repartitionOf(Node node) {
        return node instanceof Node.Sink sink && plan.repartitionTopics().containsKey(sink.topic())
                ? sink.topic()
                : null;
    }

    private static Asset.Medium mediumOf(StoreSpec store) {
        if (store.isRestorable()) {
            return store.logged() ? Asset.Medium.CHANGELOG : Asset.Medium.INPUT;
        }
        return store.isOnlyCopy() ? Asset.Medium.DISK : Asset.Medium.MEMORY;
    }
}
