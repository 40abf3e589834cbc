package dev.millrace.streams.simulator;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.simulator.Slots.Slot;
import dev.millrace.streams.state.StoreBuilder;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.utils.Bytes;

/**
 * A processor that changes one slot of a store for each record, and sends what it has read. So any wrong state shows in
 * the output.
 *
 * @param tickMs how often a punctuator does the same with a slot of its own; zero for never
 * @param scansAtStart whether a task reads its whole store at its first record, which also warms it
 */
record Probe(StoreKind kind, boolean logged, int tickMs, boolean scansAtStart) implements Subject {
    private static final String TICK_KEY = Input.key(Input.KEYS);

    /**
     * What the processor saw. The record that it sends holds only the number of this.
     *
     * @param offset of the input; negative for a tick
     * @param all the store afterwards, or null
     */
    record Sight(Input input, long offset, String before, Map<Slot, String> all) {}

    /** What the processor throws for {@link Fault#FAILED_RECORD}. */
    static final class Hiccup extends RuntimeException {}

    @Override
    public void build(StreamsBuilder builder, KStream<String, String> stream, String name, Simulation run) {
        StoreBuilder<?> store = kind.builder(name, run);
        builder.addStateStore(logged ? store : store.withLoggingDisabled());
        run.scenario.send(stream.process(() -> new Reader(this, name, run), name), name, run);
    }

    @Override
    public Check check(Simulation run) {
        return run.scenario.exactlyOnce ? new Exact(this, run) : new Complete(this, run);
    }

    private static final class Reader implements Processor<String, String, String, String> {
        private final Probe probe;
        private final String name;
        private final Simulation run;
        private ProcessorContext<String, String> context;
        private Link link;
        private Slots slots;
        private boolean scans;

        Reader(Probe probe, String name, Simulation run) {
            this.probe = probe;
            this.name = name;
            this.run = run;
            this.scans = probe.scansAtStart;
        }

        @Override
        public void init(ProcessorContext<String, String> given) {
            context = given;
            link = run.stepping;
            slots = probe.kind.slots(context.getStateStore(name), run.feed);
            if (probe.tickMs > 0) {
                context.schedule(Duration.ofMillis(probe.tickMs), PunctuationType.WALL_CLOCK_TIME, now -> {
                    long time = Math.max(Feed.FIRST_TIME, context.currentStreamTimeMs());
                    take(new Input(-run.sights.size() - 1, TICK_KEY, time, Input.Action.TOGGLE, false), -1);
                });
            }
        }

        @Override
        public void process(Record<String, String> record) {
            take(
                    run.feed.at(record.timestamp()),
                    context.recordMetadata().orElseThrow().offset());
        }

        private void take(Input input, long offset) {
            long diskWrites = link.diskWrites;
            long nowMs = run.world.milliseconds();
            String before = slots.apply(input, probe.kind.slotOf(input));
            run.world.countIf(link.diskWrites > diskWrites && run.world.milliseconds() == nowMs, Event.SPILL);
            if (link.suffers(Fault.FAILED_RECORD)) {
                throw new Hiccup();
            }
            Sight sight =
                    new Sight(input, offset, before, scans || input.action() == Input.Action.SCAN ? slots.all() : null);
            scans = false;
            run.world.trace(link, context.taskId(), name, sight);
            run.sights.add(sight);
            String key = Input.key(context.taskId().partition());
            context.forward(new Record<>(key, Integer.toString(run.sights.size() - 1), input.time()));
        }
    }

    /** Reads the changelog as a restore would. */
    private abstract static class Replaying implements Check {
        final Probe probe;
        final Simulation run;
        private final Map<List<Object>, Map.Entry<Slot, String>> rows = new LinkedHashMap<>();

        Replaying(Probe probe, Simulation run) {
            this.probe = probe;
            this.run = run;
        }

        @Override
        public final void logged(Log.Entry entry) {
            List<Object> key = List.of(
                    Bytes.wrap(entry.record.key()), probe.kind == StoreKind.VERSIONED ? entry.record.timestamp() : 0);
            String value = entry.value();
            rows.compute(key, (same, old) -> value == null ? null : Map.entry(Slot.of(value), Slot.ids(value)));
        }

        final Map<Slot, String> changelog() {
            Map<Slot, String> all = new HashMap<>();
            rows.values().forEach(row -> all.merge(row.getKey(), row.getValue(), Slot::concat));
            return all;
        }

        final Sight sightOf(Log.Entry entry) {
            return run.sights.get(Integer.parseInt(entry.value()));
        }
    }

    /** Exactly-once: the output and the changelog are those of one run over the committed input, in order. */
    private static final class Exact extends Replaying {
        private final Slots.Model model;
        private int seen;

        Exact(Probe probe, Simulation run) {
            super(probe, run);
            this.model = new Slots.Model(probe.kind);
        }

        @Override
        public String output(Log.Entry entry, Audit.Task task) {
            Sight sight = sightOf(entry);
            if (sight.offset >= 0 && (seen == task.inputs.size() || !sight.input.equals(task.inputs.get(seen++)))) {
                return "has committed the output of %s, which is not its next committed input".formatted(sight.input);
            }
            Slot slot = probe.kind.slotOf(sight.input);
            // A versioned store keeps a key's last version beyond its retention.
            boolean versioned = probe.kind == StoreKind.VERSIONED;
            boolean known = !(versioned && model.hasExpired(slot));
            String before = model.apply(sight.input, slot);
            if (known && !Objects.equals(before, sight.before)) {
                return "read %s for %s, where %s is right".formatted(sight.before, sight.input, before);
            }
            return sight.all == null ? null : compare("store", sight.all, versioned);
        }

        @Override
        public String verify(Audit.Task task) {
            if (seen < task.inputs.size()) {
                return "has committed %s without its output".formatted(task.inputs.get(seen));
            }
            Map<Slot, String> logged = changelog();
            if (probe.kind.expires()) {
                // Deletions go ahead of the record that makes them due, and may be committed without it.
                long next = task.nextTime();
                model.all()
                        .forEach((slot, ids) ->
                                logged.computeIfAbsent(slot, gone -> model.diesBy(slot, next) ? ids : null));
            }
            return probe.logged ? compare("changelog", logged, true) : null;
        }

        private String compare(String what, Map<Slot, String> found, boolean keepsExpired) {
            found.keySet().removeIf(slot -> keepsExpired && model.hasExpired(slot));
            return found.equals(model.all())
                    ? null
                    : "has %s in its %s, where %s is right".formatted(found, what, model.all());
        }
    }

    /** At-least-once: each committed input has an output, and stays in the state unless it is deleted or expires. */
    private static final class Complete extends Replaying {
        private final BitSet seen = new BitSet();

        Complete(Probe probe, Simulation run) {
            super(probe, run);
        }

        @Override
        public String output(Log.Entry entry, Audit.Task task) {
            Sight sight = sightOf(entry);
            if (sight.offset < 0) {
                return null;
            }
            seen.set((int) sight.offset);
            Slot slot = probe.kind.slotOf(sight.input);
            String wrong = missing("store", task, sight.offset, slot, Collections.singletonMap(slot, sight.before));
            return wrong != null || sight.all == null ? wrong : missing("store", task, sight.offset, null, sight.all);
        }

        @Override
        public String verify(Audit.Task task) {
            Log log = task.sources.get(0);
            int committed = task.committed(log);
            int unseen = seen.nextClearBit(0);
            if (unseen < committed) {
                return "has committed %s without its output".formatted(log.history.get(unseen));
            }
            return probe.logged ? missing("changelog", task, committed, null, changelog()) : null;
        }

        /** Looks for the inputs below the offset, of one slot or of all. The state may be ahead of that offset. */
        private String missing(String what, Audit.Task task, long below, Slot only, Map<Slot, String> found) {
            if (task.overwritten) {
                return null;
            }
            List<Log.Entry> history = task.sources.get(0).history;
            Set<Slot> deleted = new HashSet<>();
            for (int offset = history.size() - 1; offset >= 0; offset--) {
                Input input = run.feed.at(history.get(offset).record.timestamp());
                Slot slot = probe.kind.slotOf(input);
                if ((only != null && !only.equals(slot))
                        || (slot.time() > 0 && slot.time() <= run.feed.latestTime() - Slots.RETENTION_MS)) {
                    continue;
                }
                if (input.action() == Input.Action.DELETE) {
                    deleted.add(slot);
                } else if (offset < below
                        && !deleted.contains(slot)
                        && !(probe.kind.expires() && input.time() <= run.feed.latestTime() - Slots.LIFE_MS)) {
                    String ids = found.get(slot);
                    if (ids == null || !ids.contains("," + input.id() + ",")) {
                        return "lacks %s in its %s, which has %s".formatted(input, what, ids);
                    }
                }
            }
            return null;
        }
    }
}
