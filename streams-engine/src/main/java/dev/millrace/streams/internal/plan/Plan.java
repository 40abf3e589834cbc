package dev.millrace.streams.internal.plan;

import dev.millrace.streams.internal.state.StoreSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A topology with every name and serde settled. Each worker has its own, since default serdes need not be thread-safe.
 *
 * @param subtopologies each at the index of its id, where a global store's is empty
 * @param globals each a source and a processor that fills a global store from all of its topic's partitions
 * @param repartitionTopics by full name
 * @param copartitionGroups topics that must have equal partition counts
 * @param deadLetters the topic to which the error policy may send, or null
 * @param storeRoles by name, of the stores that the DSL has made
 */
public record Plan(
        List<Subtopology> subtopologies,
        List<Subtopology> globals,
        Map<String, RepartitionTopic> repartitionTopics,
        List<Set<String>> copartitionGroups,
        @Nullable String deadLetters,
        Map<String, Role> storeRoles) {
    /** Follows the application's id in the name of the topic that records its topologies. */
    public static final String TOPOLOGY_SUFFIX = "-millrace-topology-changelog";

    /** Who reads the topic: by its name, or else by a pattern, which never matches our own changelogs or dead letters. */
    public @Nullable Subtopology readerOf(String topic) {
        Subtopology matching = null;
        for (Subtopology subtopology : subtopologies) {
            Node.Source source = subtopology.sourceOf(topic);
            if (source != null && source.topics().contains(topic)) {
                return subtopology;
            }
            if (source != null && matching == null) {
                matching = subtopology;
            }
        }
        return matching == null || topic.equals(deadLetters) || isChangelog(topic) ? null : matching;
    }

    /** All sub-topologies as one, which is how the test driver runs them. */
    public Subtopology merged() {
        return new Subtopology(
                0,
                subtopologies.stream().flatMap(part -> part.nodes().stream()).toList(),
                subtopologies.stream().flatMap(part -> part.stores().stream()).toList(),
                false);
    }

    private boolean isChangelog(String topic) {
        return topic.endsWith(TOPOLOGY_SUFFIX)
                || merged().stores().stream()
                        .filter(StoreSpec::logged)
                        .anyMatch(store -> store.changelogTopic().equals(topic));
    }
}
