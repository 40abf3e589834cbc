package dev.millrace.benchmarks.millrace;

import static java.util.Objects.requireNonNull;

import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Progress;
import dev.millrace.benchmarks.pass.View;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.VersionedRecord;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serdes;

/** The topologies on the Processor API. Each has one processor and one store. */
final class Processors extends Sketch {
    private static final String STORE = "store";
    private static final long SECOND_MS = 1_000;

    /** What a processor does with a user's view. */
    private interface Step extends BiConsumer<String, Record<String, String>> {}

    Processors(Job job, Progress progress) {
        super(job, progress);
    }

    void dedupe() {
        process(numbers(), context -> {
            KeyValueStore<String, Long> seen = context.getStateStore(STORE);
            return (user, view) -> {
                if (seen.putIfAbsent(user, view.timestamp()) == null) {
                    context.forward(view);
                }
            };
        });
    }

    /** Sums the last amounts of a user's neighbours, of whom a task has up to ten or so. */
    void rangeScan() {
        process(numbers(), context -> {
            KeyValueStore<String, Long> amounts = context.getStateStore(STORE);
            return (user, view) -> {
                amounts.put(user, amount(view));
                context.forward(view.withValue(sum(amounts.range(user, View.keyAfter(user, 40)))));
            };
        });
    }

    /** Sums a user's last amounts on each page. */
    void prefixScan() {
        process(numbers(), context -> {
            KeyValueStore<String, Long> amounts = context.getStateStore(STORE);
            return (user, view) -> {
                amounts.put(user + View.page(requireNonNull(view.value())), amount(view));
                context.forward(view.withValue(sum(amounts.prefixScan(user, STRING.serializer()))));
            };
        });
    }

    /** Passes one view a second of each user, and sweeps the store each second. No result depends on when it does. */
    void punctuator() {
        process(numbers(), context -> {
            KeyValueStore<String, Long> passed = context.getStateStore(STORE);
            context.schedule(Duration.ofMillis(SECOND_MS), PunctuationType.STREAM_TIME, now -> {
                try (KeyValueIterator<String, Long> all = passed.all()) {
                    while (all.hasNext()) {
                        KeyValue<String, Long> entry = all.next();
                        if (now - entry.value >= SECOND_MS) {
                            passed.delete(entry.key);
                        }
                    }
                }
            });
            return (user, view) -> {
                Long last = passed.get(user);
                if (last == null || view.timestamp() - last >= SECOND_MS) {
                    passed.put(user, view.timestamp());
                    context.forward(view);
                }
            };
        });
    }

    /** Looks up what the user viewed as of half a second before. */
    void versioned() {
        StoreBuilder<?> store = Stores.versionedKeyValueStoreBuilder(
                Stores.persistentVersionedKeyValueStore(STORE, TEN_SECONDS), STRING, STRING);
        process(store, context -> {
            VersionedKeyValueStore<String, String> views = context.getStateStore(STORE);
            return (user, view) -> {
                views.put(user, view.value(), view.timestamp());
                VersionedRecord<String> earlier = views.get(user, view.timestamp() - SECOND_MS / 2);
                context.forward(earlier == null ? view : view.withValue(earlier.value()));
            };
        });
    }

    private static StoreBuilder<?> numbers() {
        return Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(STORE), STRING, Serdes.Long());
    }

    private static long amount(Record<String, String> view) {
        return View.amount(requireNonNull(view.value()));
    }

    private static String sum(KeyValueIterator<String, Long> amounts) {
        try (amounts) {
            long sum = 0;
            while (amounts.hasNext()) {
                sum += amounts.next().value;
            }
            return Long.toString(sum);
        }
    }

    private void process(StoreBuilder<?> store, Function<ProcessorContext<String, String>, Step> init) {
        builder.addStateStore(store);
        write(stream(0).process(() -> new Ticking(progress, init), STORE));
    }

    @SuppressWarnings("NullAway.Init") // The engine calls init first.
    private static final class Ticking implements Processor<String, String, String, String> {
        private final Progress progress;
        private final Function<ProcessorContext<String, String>, Step> init;
        private Step step;

        Ticking(Progress progress, Function<ProcessorContext<String, String>, Step> init) {
            this.progress = progress;
            this.init = init;
        }

        @Override
        public void init(ProcessorContext<String, String> context) {
            step = init.apply(context);
        }

        @Override
        public void process(Record<String, String> view) {
            progress.tick();
            step.accept(requireNonNull(view.key()), view);
        }
    }
}
