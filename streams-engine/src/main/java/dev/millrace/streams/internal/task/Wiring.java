package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.operator.Concurrent;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a sub-topology's nodes into steps that call each other directly, and starts and closes its processors. */
final class Wiring {
    private static final Logger LOG = LoggerFactory.getLogger(Wiring.class);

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
        Conveyor conveyor = task.pipeline == null ? null : task.pipeline.conveyor;
        for (int i = nodes.size() - 1; i >= 0; i--) {
            Node node = nodes.get(i);
            Map<String, Step<Object, Object>> children = new LinkedHashMap<>();
            for (String child : node.children()) {
                children.put(child, conveyor == null ? stepOf(child) : edge(node, i, child, conveyor, task));
            }
            if (node instanceof Node.Processor processor) {
                NodeContext context = new NodeContext(processor, i, task, stores, children);
                unstarted.addFirst(context);
                try {
                    Step<Object, Object> step = processor.operator().wire(context);
                    steps.put(
                            node.name(),
                            conveyor == null ? new Guard(node, i, step, task) : staged(node, i, step, conveyor, task));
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

    /** The parent's guard goes along to a later stage, since a child's failed cast is put to the handler one node up. */
    private Step<Object, Object> edge(Node parent, int index, String child, Conveyor conveyor, TaskContext task) {
        int stage = conveyor.stages.of(child);
        Step<Object, Object> step = stepOf(child);
        return stage == conveyor.stages.after(parent)
                ? step
                : conveyor.edgeTo(stage, parent instanceof Node.Source ? step : new Guard(parent, index, step, task));
    }

    private Step<Object, Object> staged(
            Node node, int index, Step<Object, Object> step, Conveyor conveyor, TaskContext task) {
        Concurrent<Object, Object, Object> mapper = Stages.mapperOf(node);
        if (mapper == null) {
            return new Guard(node, index, step, task);
        }
        int from = conveyor.stages.of(node);
        int to = conveyor.stages.after(node);
        if (from == to) {
            LOG.warn(
                    "{} ({}) makes one call at a time in task {}, since a store is used both above and below it. Give each side a store of its own.",
                    node.name(),
                    node.origin(),
                    task.taskId());
        }
        Step<Object, Object> outcome =
                (key, call, timestamp, headers) -> step.accept(key, ((Caller.Call) call).outcome(), timestamp, headers);
        return conveyor.calling(mapper, from, to, new Guard(node, index, outcome, task));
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
                caught(e, key, value, timestamp, headers);
            }
            task.step = outer;
        }

        private void caught(Exception e, Object key, Object given, long timestamp, Headers headers) {
            Object value = given instanceof Caller.Call call ? call.value() : given;
            if (task.pipeline == null || e instanceof ClassCastException) {
                failed(e, key, value, timestamp, headers);
            } else {
                task.pipeline.conveyor.handle(() -> failed(e, key, value, timestamp, headers));
            }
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
