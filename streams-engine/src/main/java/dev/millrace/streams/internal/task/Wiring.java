package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.api.Record;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;

/** Turns a sub-topology's nodes into steps that call each other directly, and starts and closes its processors. */
final class Wiring {
    private final Subtopology subtopology;
    private final Map<String, Step<Object, Object>> steps = new HashMap<>();
    private final Deque<NodeContext> unstarted = new ArrayDeque<>();
    private final Deque<NodeContext> started = new ArrayDeque<>();

    Wiring(Subtopology subtopology) {
        this.subtopology = subtopology;
    }

    static Step<Object, Object> toAll(Collection<Step<Object, Object>> children) {
        if (children.size() == 1) {
            return children.iterator().next();
        }
        List<Step<Object, Object>> all = List.copyOf(children);
        return (key, value, timestamp, headers) -> {
            for (int i = 0; i < all.size(); i++) {
                all.get(i).accept(key, value, timestamp, headers);
            }
        };
    }

    void wire(TaskContext task, Map<String, StateStore> stores) {
        List<Node> nodes = subtopology.nodes();
        for (int i = nodes.size() - 1; i >= 0; i--) {
            Node node = nodes.get(i);
            Map<String, Step<Object, Object>> children = new LinkedHashMap<>();
            node.children().forEach(child -> children.put(child, stepOf(child)));
            if (node instanceof Node.Processor processor) {
                NodeContext context = new NodeContext(processor, i, task, stores, children);
                unstarted.addFirst(context);
                try {
                    steps.put(
                            node.name(), new Guard(node, i, processor.operator().wire(context), task));
                } catch (Exception e) {
                    throw StepFailure.in(node, e, task.inFlight());
                }
            } else if (node instanceof Node.Sink sink) {
                steps.put(node.name(), new Guard(node, i, new SinkStep(sink, task), task));
            } else {
                steps.put(node.name(), toAll(children.values()));
            }
        }
    }

    Step<Object, Object> stepOf(String node) {
        return Objects.requireNonNull(steps.get(node), node);
    }

    void start() {
        while (!unstarted.isEmpty()) {
            unstarted.element().start();
            started.add(unstarted.remove());
        }
    }

    /** Closes every processor that has started, once, and then throws the first failure. */
    void close() {
        StepFailure first = null;
        while (!started.isEmpty()) {
            try {
                started.remove().close();
            } catch (StepFailure e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /** Says how to change the serdes that the record in hand was read with. */
    private String serdeAdvice(InFlight record) {
        TopicPartition partition = record.partition;
        Node.Source source = partition == null ? null : subtopology.sourceOf(partition.topic());
        return source == null
                ? "Check the serdes of the topics and stores above it."
                : "If the input was read with the wrong serde, for keys: %s For values: %s"
                        .formatted(
                                source.key().usage().remedy(),
                                source.value().usage().remedy());
    }

    /** Stands before each node, so that an exception is blamed on the node that raised it, and put to the handler. */
    private final class Guard implements Step<Object, Object> {
        private final Node node;
        private final int index;
        private final Step<Object, Object> step;
        private final TaskContext task;

        Guard(Node node, int index, Step<Object, Object> step, TaskContext task) {
            this.node = node;
            this.index = index;
            this.step = step;
            this.task = task;
        }

        @Override
        public void accept(Object key, Object value, long timestamp, Headers headers) {
            int outer = task.step;
            task.step = index;
            try {
                step.accept(key, value, timestamp, headers);
            } catch (Exception e) {
                failed(e, key, value, timestamp, headers);
            }
            task.step = outer;
        }

        private void failed(Exception e, Object key, Object value, long timestamp, Headers headers) {
            StepFailure failure = StepFailure.in(node, e, task.inFlight(), key, value, serdeAdvice(task.inFlight()));
            if (e instanceof ClassCastException || StepFailure.isDecided(e)) {
                throw failure;
            }
            if (!task.handlers.skipsFailed(
                    node, new Record<>(key, value, Math.max(0, timestamp), headers), failure.exception())) {
                throw failure.decided();
            }
        }
    }
}
