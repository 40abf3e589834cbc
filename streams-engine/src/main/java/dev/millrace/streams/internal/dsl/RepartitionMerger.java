package dev.millrace.streams.internal.dsl;

import dev.millrace.streams.internal.plan.SerdePair;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes one repartition of all those that a change of key has caused, right after that change or after a merge below it.
 * A step in between that may change the values' type prevents it, since the serdes would no longer fit.
 */
final class RepartitionMerger {
    private final Graph graph;
    private final Set<String> keyChangers = new HashSet<>();
    private final Set<String> valueChangers = new HashSet<>();
    private final Set<String> merges = new HashSet<>();
    private final Map<Repartition, SerdePair> candidates = new LinkedHashMap<>();

    RepartitionMerger(Graph graph) {
        this.graph = graph;
    }

    void changesKeys(String node) {
        keyChangers.add(node);
    }

    void changesValues(String node) {
        valueChangers.add(node);
    }

    void merges(String node) {
        merges.add(node);
    }

    /** Notes a repartition that the user did not ask for. */
    void mayMove(Repartition repartition, SerdePair serdes) {
        candidates.put(repartition, serdes);
    }

    /** What has been built can no longer be moved, nor have anything placed after it. */
    void forget() {
        valueChangers.addAll(keyChangers);
        valueChangers.addAll(merges);
        keyChangers.clear();
        merges.clear();
        candidates.clear();
    }

    void run() {
        Map<String, List<Repartition>> byAnchor = new LinkedHashMap<>();
        for (Repartition candidate : candidates.keySet()) {
            String anchor = anchorAbove(candidate.filter());
            if (anchor != null) {
                byAnchor.computeIfAbsent(anchor, absent -> new ArrayList<>()).add(candidate);
            }
        }
        byAnchor.forEach(this::merge);
    }

    private void merge(String anchor, List<Repartition> replaced) {
        Repartition merged = Repartition.of(replaced.get(0).topic());
        SerdePair serdes = replaced.stream().map(candidates::get).reduce(SerdePair.NONE, SerdePair::or);
        Set<String> moved = new HashSet<>();
        for (Repartition old : replaced) {
            String parent = parentOf(old.filter());
            if (parent.equals(anchor)) {
                moved.addAll(graph.childrenOf(old.source()));
            } else {
                String top = parent;
                while (!parentOf(top).equals(anchor)) {
                    top = parentOf(top);
                }
                moved.add(top);
            }
            graph.remove(old.filter(), old.sink(), old.source());
            graph.reparent(node -> true, old.source(), parent);
            graph.succeed(old.source(), merged.source());
        }
        graph.insertAfter(
                anchor,
                () -> merged.apply(
                        new Flow(graph, anchor, serdes, Set.of(), true),
                        serdes,
                        SerdePair.NONE,
                        null,
                        OptionalInt.empty()));
        graph.reparent(moved::contains, anchor, merged.source());
    }

    private @Nullable String anchorAbove(String filter) {
        String node = parentOf(filter);
        while (!isChanger(node)
                && !merges.contains(node)
                && !graph.parentsOf(node).isEmpty()) {
            node = parentOf(node);
        }
        return keyChangers.contains(changerAtOrAbove(node)) ? node : null;
    }

    /** Of a merge's inputs, the first that is a change itself decides, and otherwise the last. */
    private @Nullable String changerAtOrAbove(String node) {
        if (isChanger(node)) {
            return node;
        }
        List<String> parents = graph.parentsOf(node);
        return parents.isEmpty()
                ? null
                : changerAtOrAbove(
                        parents.stream().filter(this::isChanger).findFirst().orElse(parents.get(parents.size() - 1)));
    }

    private boolean isChanger(String node) {
        return keyChangers.contains(node) || valueChangers.contains(node);
    }

    private String parentOf(String node) {
        return graph.parentsOf(node).get(0);
    }
}
