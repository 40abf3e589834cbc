package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.millrace.Scene.dice;
import static dev.millrace.verification.differential.millrace.Stateful.JOINER;
import static dev.millrace.verification.differential.millrace.Stateful.KEYED_JOINER;
import static dev.millrace.verification.differential.millrace.Stateless.selectKey;
import static java.time.Duration.ofMillis;

import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KeyValueMapper;
import dev.millrace.streams.kstream.StreamJoined;
import dev.millrace.streams.kstream.ValueJoinerWithStreamAndMappedKey;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Joins of a stream with a stream, with a table after a grace period, and with a global table. */
final class Joins {
    private static final KeyValueMapper<String, String, String> GLOBAL_KEY =
            (key, value) -> dice(3, value) == 0 ? "ab" : key;

    private Joins() {}

    static void define(BiConsumer<String, Operator> add) {
        for (String kind : List.of("inner", "left", "outer")) {
            add.accept("stream " + kind + " join", (s, in) -> join(s, kind, in, s.stream("b")));
        }
        // Kafka Streams' optimizer makes any self-join an inner one, in which each record matches itself.
        add.accept(
                "self-join",
                (s, in) -> join(s, s.optimized() ? "inner" : s.anyOf(List.of("inner", "left", "outer")), in, in));
        add.accept(
                "global join",
                (s, in) -> s.explicit()
                        ? in.join(s.global(), GLOBAL_KEY, JOINER, s.named())
                        : in.join(s.global(), GLOBAL_KEY, JOINER));
        add.accept("global leftJoin", (s, in) -> {
            ValueJoinerWithStreamAndMappedKey<String, String, String, String, String> joiner =
                    (key, mapped, left, right) -> JOINER.apply(key + mapped + left, right);
            return s.explicit()
                    ? in.leftJoin(s.global(), GLOBAL_KEY, joiner, s.named())
                    : in.leftJoin(s.global(), GLOBAL_KEY, joiner);
        });
    }

    static void defineWhole(BiConsumer<String, Consumer<Scene>> add) {
        add.accept(
                "rekeyed stream join",
                s -> s.out(join(
                        s,
                        s.anyOf(List.of("inner", "left", "outer")),
                        selectKey(s, s.stream("a")),
                        selectKey(s, s.stream("b")))));
        add.accept("join with grace", s -> s.out(s.stream("a").join(Tables.versioned(s, "table"), JOINER, graced(s))));
        // Kafka Streams throws for a null key here.
        add.accept(
                "leftJoin with grace",
                s -> s.out(s.stream("a")
                        .filter((key, value) -> key != null)
                        .leftJoin(Tables.versioned(s, "table"), KEYED_JOINER, graced(s))));
        add.accept("global store", s -> {
            s.builder.addGlobalStore(
                    Processors.keyValueStore(s).withLoggingDisabled(),
                    "global",
                    s.consumed(),
                    () -> new ContextualProcessor<String, String, Void, Void>() {
                        @Override
                        public void process(Record<String, String> record) {
                            KeyValueStore<String, String> store = context().getStateStore(Processors.STORE);
                            store.put("of " + record.key(), record.value());
                        }
                    });
            s.out(s.stream("a").process(Processors.processor((context, record) -> {
                KeyValueStore<String, String> store = context.getStateStore(Processors.STORE);
                context.forward(record.withValue(store.get("of " + record.key())));
            })));
        });
    }

    private static Joined<String, String, String> graced(Scene s) {
        return Stateful.joined(s).withGracePeriod(ofMillis(s.anyOf(List.of(0, 6, 20))));
    }

    private static KStream<String, String> join(
            Scene s, String kind, KStream<String, String> one, KStream<String, String> other) {
        // A null value moves the clock of Kafka Streams' stores in memory, and not that of its persistent ones.
        KStream<String, String> left = s.trial.persistent() ? one : one.filter((key, value) -> value != null);
        KStream<String, String> right =
                one.equals(other) ? left : s.trial.persistent() ? other : other.filter((key, value) -> value != null);

        JoinWindows even = JoinWindows.ofTimeDifferenceAndGrace(
                ofMillis(s.anyOf(List.of(1, 4, 12))),
                one.equals(other) && s.optimized() ? Duration.ofDays(1) : ofMillis(s.anyOf(List.of(0, 5, 25))));
        JoinWindows windows = switch (s.below(4)) {
            case 0 -> even.before(ofMillis(20));
            case 1 -> even.after(ofMillis(9)).before(ofMillis(one.equals(other) && s.optimized() ? 0 : -2));
            default -> even;
        };
        return switch (kind + s.explicit()) {
            case "innerfalse" -> left.join(right, JOINER, windows);
            case "innertrue" -> left.join(right, KEYED_JOINER, windows, options(s, windows));
            case "leftfalse" -> left.leftJoin(right, KEYED_JOINER, windows);
            case "lefttrue" -> left.leftJoin(right, JOINER, windows, options(s, windows));
            case "outerfalse" -> left.outerJoin(right, JOINER, windows);
            default -> left.outerJoin(right, KEYED_JOINER, windows, options(s, windows));
        };
    }

    private static StreamJoined<String, String, String> options(Scene s, JoinWindows windows) {
        StreamJoined<String, String, String> options = StreamJoined.with(s.serde(), s.serde(), s.serde());
        options = s.explicit() ? options.withName(s.name()) : options;
        options = s.explicit() ? options.withStoreName(s.name()) : options;
        boolean left = s.oneIn(4);
        options = left ? options.withThisStoreSupplier(store(s, windows)) : options;
        boolean right = s.oneIn(4);
        options = right ? options.withOtherStoreSupplier(store(s, windows)) : options;
        // Kafka Streams logs a supplier's store even when it is told not to.
        return s.unlogged() && !left && !right ? options.withLoggingDisabled() : options;
    }

    private static WindowBytesStoreSupplier store(Scene s, JoinWindows windows) {
        Duration retention = ofMillis(windows.size() + windows.gracePeriodMs());
        return s.trial.persistent()
                ? Stores.persistentWindowStore(s.name(), retention, ofMillis(windows.size()), true)
                : Stores.inMemoryWindowStore(s.name(), retention, ofMillis(windows.size()), true);
    }
}
