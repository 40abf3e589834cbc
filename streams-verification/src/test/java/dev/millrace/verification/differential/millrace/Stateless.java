package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.Transcript.show;
import static dev.millrace.verification.differential.millrace.Scene.dice;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.kstream.Branched;
import dev.millrace.streams.kstream.BranchedKStream;
import dev.millrace.streams.kstream.ForeachAction;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KeyValueMapper;
import dev.millrace.streams.kstream.Predicate;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.kstream.ValueMapper;
import dev.millrace.streams.kstream.ValueMapperWithKey;
import dev.millrace.streams.processor.api.ContextualFixedKeyProcessor;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.FixedKeyProcessorSupplier;
import dev.millrace.streams.processor.api.FixedKeyRecord;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import dev.millrace.streams.processor.api.Record;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The operators of a stream that keep no state. Their functions take nulls, and return some. */
final class Stateless {
    static final Predicate<String, String> MOST = (key, value) -> dice(4, key, value) > 0;
    static final KeyValueMapper<String, String, String> KEY =
            (key, value) -> dice(9, key, value) == 0 ? null : "k" + dice(3, value);
    static final ValueMapper<String, String> VALUE = value -> dice(9, value) == 0 ? null : value + "m";
    static final ValueMapperWithKey<String, String, String> KEYED_VALUE = (key, value) -> VALUE.apply(key + value);

    private static final KeyValueMapper<String, String, KeyValue<String, String>> PAIR =
            (key, value) -> KeyValue.pair(KEY.apply(key, value), VALUE.apply(value));
    private static final KeyValueMapper<String, String, List<KeyValue<String, String>>> PAIRS =
            (key, value) -> List.of(PAIR.apply(key, value), KeyValue.pair(key, value), PAIR.apply(value, key))
                    .subList(0, dice(4, key, value));
    private static final ValueMapper<String, List<String>> VALUES =
            value -> Arrays.asList(value + "f", value, null).subList(0, dice(4, value));
    private static final ValueMapperWithKey<String, String, List<String>> KEYED_VALUES =
            (key, value) -> VALUES.apply(key + value);

    private Stateless() {}

    static void define(BiConsumer<String, Operator> add) {
        add.accept("filter", (s, in) -> s.explicit() ? in.filter(MOST, s.named()) : in.filter(MOST));
        add.accept("filterNot", (s, in) -> {
            Predicate<String, String> few = (key, value) -> dice(4, value, key) == 0;
            return s.explicit() ? in.filterNot(few, s.named()) : in.filterNot(few);
        });
        add.accept("selectKey", Stateless::selectKey);
        add.accept("map", (s, in) -> s.explicit() ? in.map(PAIR, s.named()) : in.map(PAIR));
        add.accept("mapValues", (s, in) -> s.explicit() ? in.mapValues(VALUE, s.named()) : in.mapValues(VALUE));
        add.accept(
                "mapValues with key",
                (s, in) -> s.explicit() ? in.mapValues(KEYED_VALUE, s.named()) : in.mapValues(KEYED_VALUE));
        add.accept("flatMap", (s, in) -> s.explicit() ? in.flatMap(PAIRS, s.named()) : in.flatMap(PAIRS));
        add.accept(
                "flatMapValues",
                (s, in) -> s.explicit() ? in.flatMapValues(VALUES, s.named()) : in.flatMapValues(VALUES));
        add.accept(
                "flatMapValues with key",
                (s, in) -> s.explicit() ? in.flatMapValues(KEYED_VALUES, s.named()) : in.flatMapValues(KEYED_VALUES));
        add.accept("peek", (s, in) -> s.explicit() ? in.peek(noting(s), s.named()) : in.peek(noting(s)));
        add.accept("foreach", (s, in) -> {
            if (s.explicit()) {
                in.foreach(noting(s), s.named());
            } else {
                in.foreach(noting(s));
            }
            return in;
        });
        add.accept("merge", (s, in) -> s.explicit() ? in.merge(s.stream("b"), s.named()) : in.merge(s.stream("b")));
        add.accept("split", Stateless::split);
        add.accept("repartition", (s, in) -> s.explicit() ? in.repartition(repartitioned(s)) : in.repartition());
        add.accept("process", (s, in) -> {
            ProcessorSupplier<String, String, String, String> supplier = Rewriter::new;
            return s.explicit() ? in.process(supplier, s.named()) : in.process(supplier);
        });
        add.accept("processValues", (s, in) -> {
            FixedKeyProcessorSupplier<String, String, String> supplier = ValueRewriter::new;
            return s.explicit() ? in.processValues(supplier, s.named()) : in.processValues(supplier);
        });
    }

    static KStream<String, String> selectKey(Scene s, KStream<String, String> in) {
        return s.explicit() ? in.selectKey(KEY, s.named()) : in.selectKey(KEY);
    }

    private static ForeachAction<String, String> noting(Scene s) {
        String subject = s.name();
        return (key, value) -> s.note(subject, key, value);
    }

    private static Repartitioned<String, String> repartitioned(Scene s) {
        Repartitioned<String, String> repartitioned = Repartitioned.with(s.serde(), s.serde());
        return s.explicit() ? repartitioned.withName(s.name()) : repartitioned;
    }

    static KStream<String, String> split(Scene s, KStream<String, String> in) {
        BranchedKStream<String, String> split = s.explicit() ? in.split(s.named()) : in.split();
        split.branch((key, value) -> dice(3, value) == 0);
        split.branch(
                (key, value) -> dice(3, key) == 0,
                Branched.withFunction(branch -> branch.mapValues(VALUE), s.explicit() ? s.name() : null));
        split.branch((key, value) -> dice(4, key, value) == 0, Branched.withConsumer(s::out));
        Map<String, KStream<String, String>> branches = new TreeMap<>(
                s.oneIn(3)
                        ? split.noDefaultBranch()
                        : s.explicit() ? split.defaultBranch(Branched.as(s.name())) : split.defaultBranch());
        s.note("branches", branches.keySet());
        return branches.values().stream().reduce(KStream::merge).orElseThrow();
    }

    /** Forwards twice, with all that a processor can change. */
    private static final class Rewriter extends ContextualProcessor<String, String, String, String> {
        @Override
        public void process(Record<String, String> record) {
            Record<String, String> copy = record.withKey(KEY.apply(record.key(), record.value()))
                    .withTimestamp(record.timestamp() + dice(7, record.value()));
            copy.headers().remove("h0").add("copy", "1".getBytes(UTF_8));
            context().forward(copy);
            context().forward(record.withValue(record.value() + dice(9, show(record.headers()))));
        }
    }

    private static final class ValueRewriter extends ContextualFixedKeyProcessor<String, String, String> {
        @Override
        public void process(FixedKeyRecord<String, String> record) {
            FixedKeyRecord<String, String> copy = record.withValue(VALUE.apply(record.value()))
                    .withTimestamp(Math.max(0, record.timestamp() - dice(7, record.key())));
            copy.headers().add("seen", null);
            context().forward(copy);
        }
    }
}
