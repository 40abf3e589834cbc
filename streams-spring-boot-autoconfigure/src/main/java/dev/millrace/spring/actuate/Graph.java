package dev.millrace.spring.actuate;

import dev.millrace.streams.TopologyDescription;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A topology's steps and the ways between them, as a diagram needs them. */
public record Graph(List<Step> steps) {

    /**
     * A source, a processor or a sink.
     *
     * @param part the id of its sub-topology or global store
     * @param uses its topics, its pattern or its stores
     * @param next the steps that it forwards to
     */
    public record Step(String name, String kind, int part, List<String> uses, List<String> next) {
        static Step of(TopologyDescription.Node node, int part) {
            List<String> next = node.successors().stream()
                    .map(TopologyDescription.Node::name)
                    .sorted()
                    .toList();
            if (node instanceof TopologyDescription.Source source) {
                Set<String> topics = source.topicSet();
                return new Step(
                        node.name(),
                        "source",
                        part,
                        topics == null
                                ? List.of(String.valueOf(source.topicPattern()))
                                : List.copyOf(new TreeSet<>(topics)),
                        next);
            }
            if (node instanceof TopologyDescription.Sink sink) {
                return new Step(
                        node.name(),
                        "sink",
                        part,
                        Stream.ofNullable(sink.topic()).toList(),
                        next);
            }
            return new Step(
                    node.name(),
                    "processor",
                    part,
                    List.copyOf(new TreeSet<>(((TopologyDescription.Processor) node).stores())),
                    next);
        }
    }

    static Graph of(TopologyDescription description) {
        List<Step> steps = new ArrayList<>();
        description.subtopologies().forEach(part -> part.nodes().forEach(node -> steps.add(Step.of(node, part.id()))));
        description.globalStores().forEach(global -> {
            steps.add(Step.of(global.source(), global.id()));
            steps.add(Step.of(global.processor(), global.id()));
        });
        return new Graph(steps);
    }

    /** A Mermaid flowchart. Names appear only as escaped labels. */
    String mermaid() {
        Map<String, String> ids = new HashMap<>();
        StringBuilder text = new StringBuilder("flowchart TD\n");
        for (Step step : steps) {
            String id = declare("step " + step.name(), "[\"%s\"]", step.name(), ids, text);
            for (String next : step.next()) {
                String target = declare("step " + next, "[\"%s\"]", next, ids, text);
                text.append("  %s --> %s\n".formatted(id, target));
            }
            for (String name : step.uses()) {
                boolean isStore = step.kind().equals("processor");
                String used = declare(
                        (isStore ? "store " : "topic ") + name, isStore ? "[(\"%s\")]" : "([\"%s\"])", name, ids, text);
                text.append(
                        step.kind().equals("source")
                                ? "  %s --> %s\n".formatted(used, id)
                                : "  %s %s %s\n".formatted(id, isStore ? "-.-" : "-->", used));
            }
        }
        return text.toString();
    }

    private static String declare(String key, String shape, String label, Map<String, String> ids, StringBuilder text) {
        String id = ids.get(key);
        if (id == null) {
            id = "n" + ids.size();
            ids.put(key, id);
            String escaped = Pattern.compile("[^\\p{L}\\p{N} ._-]")
                    .matcher(label)
                    .replaceAll(sign -> "#" + sign.group().codePointAt(0) + ";");
            text.append("  ").append(id).append(shape.formatted(escaped)).append('\n');
        }
        return id;
    }
}
