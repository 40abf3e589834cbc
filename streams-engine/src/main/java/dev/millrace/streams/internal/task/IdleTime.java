package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.operator.OwnClock;
import dev.millrace.streams.internal.plan.Lineage;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Subtopology;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Moves a task's clocks on while it has no input. Each moves by the same amount from where it stands, so none jumps. An
 * operator's clock stands still while anything above it holds results back, since those would then come late.
 *
 * <p>Two marks go with the offsets: the stream time, and which sinks have results still to come, for the tasks below.
 */
public final class IdleTime {
    private static final String TIME = "millrace.time";
    private static final String HELD = "millrace.held";

    /** A commit costs a transaction, so time that has released nothing is committed only this often, and on closing. */
    private static final long UNSAVED_MS = 10_000;

    private final Task owner;
    private final TaskContext task;
    private final Subtopology subtopology;
    private final Lineage lineage;
    private final Map<Mark, Keeper> keepers = new LinkedHashMap<>();
    private final List<Set<String>> aboveSinks;
    private final Mark time;
    private final Mark held;

    /** One clock, the nodes that share it, and those above them. */
    private record Keeper(OwnClock clock, Set<String> nodes, Set<String> above) {
        boolean waitsFor(Set<String> holders) {
            return holders.stream().anyMatch(holder -> above.contains(holder) && !nodes.contains(holder));
        }
    }

    private IdleTime(Subtopology subtopology, Task owner, TaskContext task) {
        this.owner = owner;
        this.task = task;
        this.subtopology = subtopology;
        this.lineage = new Lineage(List.of(subtopology), topic -> true);
        this.aboveSinks = subtopology.sinks().stream().map(this::namesAbove).toList();
        this.time = task.mark(TIME);
        this.held = task.mark(HELD);
    }

    /** Takes up the time that the task's marks have. Null if the settings leave idle time off. */
    static @Nullable IdleTime start(Subtopology subtopology, Task owner, TaskContext task) {
        if (task.hasMark(TIME)) {
            task.streamTime = Math.max(task.streamTime, task.mark(TIME).value);
        }
        if (Silence.thresholdOf(task.config()) != null && !subtopology.global()) {
            return new IdleTime(subtopology, owner, task);
        }
        if (task.hasMark(HELD)) {
            task.mark(HELD).value = -1;
        }
        return null;
    }

    /** Whether the task that committed this metadata may have results to come for the sink with this index. */
    public static boolean mayHold(String metadata, int sink) {
        return (OffsetMetadata.decode(metadata).marks().getOrDefault(HELD, -1L) & bitOf(sink)) != 0;
    }

    /** Whether the task has nothing to do, and could go on if it had. */
    public boolean isAtRest() {
        return owner.inputs().stream().allMatch(InputQueue::isEmpty)
                && (task.pipeline == null || task.pipeline.conveyor.size() == 0)
                && !owner.isHeld();
    }

    /** The nodes that hold results back. */
    public Set<String> holders() {
        Set<String> holders = new HashSet<>();
        keepers.values().stream()
                .filter(keeper -> keeper.clock.holds().getAsBoolean())
                .forEach(keeper -> holders.addAll(keeper.nodes));
        return holders;
    }

    /** Whether any clock would stand still for these nodes. */
    public boolean waitsFor(Set<String> holders) {
        return keepers.values().stream().anyMatch(keeper -> keeper.waitsFor(holders));
    }

    /**
     * Moves the clocks of a task that is at rest, and emits what is then due. The caller goes on with the punctuators and
     * the expired keys.
     *
     * @param elsewhere the nodes that other tasks' results have yet to pass; a source among them stops the stream time
     * @return whether there is something to commit
     */
    public boolean advance(long millis, Set<String> elsewhere) {
        if (task.streamTime < 0) {
            return false;
        }
        long sentBefore = task.outbox.sent();
        // What a cached table has not emitted yet is as good as held.
        owner.emit();
        Set<String> holders = holders();
        holders.addAll(elsewhere);
        owner.aside(() -> {
            for (Keeper keeper : keepers.values()) {
                if (!keeper.waitsFor(holders)) {
                    advance(keeper.clock, millis);
                }
            }
        });
        if (subtopology.sources().stream().noneMatch(source -> elsewhere.contains(source.name()))) {
            task.streamTime = Durations.sum(task.streamTime, millis);
            time.value = task.streamTime;
            owner.hasExpiredKeys();
        }
        return task.outbox.sent() != sentBefore || owner.hasChanged();
    }

    void add(Node node, OwnClock clock) {
        Keeper keeper =
                keepers.computeIfAbsent(clock.time(), mark -> new Keeper(clock, new HashSet<>(), new HashSet<>()));
        keeper.nodes.add(node.name());
        keeper.above.addAll(namesAbove(node));
    }

    /** Called once the tables have emitted, ahead of a commit. */
    void noteHeld() {
        Set<String> holders = holders();
        held.value = 0;
        for (int sink = 0; sink < aboveSinks.size(); sink++) {
            held.value |= Collections.disjoint(aboveSinks.get(sink), holders) ? 0 : bitOf(sink);
        }
    }

    boolean needsCommit() {
        return (held.value != held.committed && !owner.inputs().isEmpty())
                || time.value - time.committed > (task.flowing ? UNSAVED_MS : 0);
    }

    private void advance(OwnClock clock, long millis) {
        Mark own = clock.time();
        // State that was taken over from Kafka Streams comes without its operator's time.
        if (own.value >= 0 || clock.holds().getAsBoolean()) {
            own.value = Durations.sum(own.value < 0 ? task.streamTime : own.value, millis);
            clock.release().run();
            task.emitted();
        }
    }

    private Set<String> namesAbove(Node node) {
        return lineage.above(node).stream().map(Node::name).collect(Collectors.toSet());
    }

    /** Sinks that share a bit wait for each other, which is safe. */
    private static long bitOf(int sink) {
        return 1L << (sink % (Long.SIZE - 1));
    }
}
