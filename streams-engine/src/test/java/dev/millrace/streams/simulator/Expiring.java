package dev.millrace.streams.simulator;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.state.KeyValueStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.utils.Bytes;

/** An aggregate of ids with a time to live, over one input. A key has one life after another, each ended by a deletion. */
record Expiring(boolean cached, boolean inMemory, boolean liveValues) implements Subject {
    @Override
    public void build(StreamsBuilder builder, KStream<String, String> stream, String name, Simulation run) {
        Materialized<String, String, KeyValueStore<Bytes, byte[]>> store =
                new Dsl(Dsl.Operator.AGGREGATE, cached, inMemory).store(name);
        store.withTimeToLive(Duration.ofMillis(Slots.LIFE_MS));
        stream.groupByKey()
                .aggregate(() -> ",", (key, id, ids) -> ids + id + ",", liveValues ? store.withLiveValues() : store)
                .toStream()
                .to(name, run.byKey());
    }

    @Override
    public Check check(Simulation run) {
        return run.scenario.exactlyOnce ? new Exact() : new Complete(run);
    }

    /** Each key's output is the ids of each of its lives, and after each life one deletion. */
    private static final class Exact implements Check {
        private final Map<String, String> found = new HashMap<>();
        private final Map<String, String> alive = new HashMap<>();

        @Override
        public String output(Log.Entry entry, Audit.Task task) {
            if (entry.value() != null) {
                alive.put(entry.key(), entry.value());
                return null;
            }
            String last = alive.remove(entry.key());
            found.merge(entry.key(), last + "|", String::concat);
            return last == null ? "has deleted " + entry.key() + ", which had no value" : null;
        }

        @Override
        public String verify(Audit.Task task) {
            Map<String, String> expected = new HashMap<>();
            Map<String, Long> stamps = new HashMap<>();
            long now = 0;
            for (Input input : task.inputs) {
                now = Math.max(now, input.time());
                for (String key : List.copyOf(stamps.keySet())) {
                    if (stamps.get(key) <= now - Slots.LIFE_MS) {
                        stamps.remove(key);
                        expected.merge(key, "|", String::concat);
                    }
                }
                expected.merge(
                        input.key(), (stamps.containsKey(input.key()) ? "" : ",") + input.id() + ",", String::concat);
                stamps.merge(input.key(), input.time(), Math::max);
            }
            Map<String, String> all = new HashMap<>(found);
            alive.forEach((key, ids) -> all.merge(key, ids, String::concat));
            // Deletions go ahead of the record that makes them due, and may be committed without it.
            long next = Math.max(now, task.nextTime());
            stamps.forEach((key, stamp) -> {
                if (!alive.containsKey(key) && stamp <= next - Slots.LIFE_MS) {
                    expected.merge(key, "|", String::concat);
                }
            });
            return all.equals(expected) ? null : "has the lives %s, where %s are right".formatted(all, expected);
        }
    }

    /** Each input is in some output, and a key that has surely expired has a deletion after that. */
    private static final class Complete implements Check {
        private final Simulation run;
        private final Map<String, List<String>> outputs = new HashMap<>();

        Complete(Simulation run) {
            this.run = run;
        }

        @Override
        public String output(Log.Entry entry, Audit.Task task) {
            outputs.computeIfAbsent(entry.key(), key -> new ArrayList<>()).add(entry.value());
            return null;
        }

        @Override
        public String verify(Audit.Task task) {
            long now = task.inputs.stream().mapToLong(Input::time).max().orElse(0);
            Map<String, Long> newest = new HashMap<>();
            for (Log.Entry entry : task.sources.get(0).history) {
                Input input = run.feed.at(entry.record.timestamp());
                newest.merge(input.key(), input.time(), Math::max);
            }
            for (int i = 0; i < task.inputs.size() && !task.overwritten; i++) {
                Input input = task.inputs.get(i);
                List<String> since = outputs.getOrDefault(input.key(), List.of()).stream()
                        .dropWhile(ids -> ids == null || !ids.contains("," + input.id() + ","))
                        .toList();
                boolean expired = i + 1 < task.inputs.size() && newest.get(input.key()) <= now - Slots.LIFE_MS;
                if (since.isEmpty() || (expired && since.stream().allMatch(Objects::nonNull))) {
                    return "lacks the %s of %s".formatted(since.isEmpty() ? "result" : "deletion", input);
                }
            }
            return null;
        }
    }
}
