package dev.millrace.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.Suppressed.BufferConfig;
import dev.millrace.streams.kstream.TableJoined;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.MockProcessorContext;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples of the guides to the DSL and the Processor API. */
class GuidesTest extends OnDriver {
    private static final Path SOURCE = Path.of("src/test/java/dev/millrace/streams/GuidesTest.java");

    @ParameterizedTest
    @ValueSource(strings = {"dsl.md", "processor-api.md"})
    void everyExampleIsInThisFile(String guide) throws IOException {
        String source = Files.readString(SOURCE).replaceAll("\\s", "");
        List<String> examples = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs", guide)))
                .results()
                .map(example -> example.group(1).replaceAll("\\s", ""))
                .toList();
        assertThat(examples).isNotEmpty().allMatch(source::contains);
    }

    @Test
    void pricesAreLookedUpSideBySide() {
        Map<String, String> prices = Map.of("anvil", "99");
        builder.<String, String>stream("orders")
                .filter((order, item) -> item != null)
                .mapValuesConcurrently((order, item) -> prices.get(item), 1_000)
                .to("prices");
        start();
        pipe("orders", "o1", "anvil", 0);

        assertThat(read("prices")).containsExactly("o1=99");
    }

    @Test
    void viewsAreCountedOnceAMinute() {
        builder.stream("views", Consumed.with(Serdes.String(), Serdes.String()))
                .filter((page, agent) -> !agent.contains("bot"))
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(Duration.ofMinutes(1), Duration.ofSeconds(10)))
                .emitStrategy(EmitStrategy.onWindowClose())
                .count(Materialized.as("views-per-minute"))
                .toStream((window, count) -> window.key())
                .mapValues(count -> count + " views")
                .to("traffic");
        start();
        pipe("views", "home", "browser", 0);
        pipe("views", "home", "bot", 1);
        pipe("views", "home", "browser", 2);
        pipe("views", "home", "browser", 70_000);
        assertThat(read("traffic")).containsExactly("home=2 views");
    }

    @Test
    void aVisitIsEmittedWhenItHasEnded() {
        builder.stream("clicks", Consumed.with(Serdes.String(), Serdes.String()))
                .groupByKey()
                .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(Duration.ofMinutes(5)))
                .reduce((path, page) -> path + ">" + page, Materialized.as("visits"))
                .suppress(Suppressed.untilWindowCloses(BufferConfig.unbounded()).withName("ended"))
                .toStream((session, path) -> session.key())
                .to("visits");
        start();
        pipe("clicks", "u1", "home", 0);
        pipe("clicks", "u1", "cart", 1_000);
        pipe("clicks", "u2", "home", 400_000);
        assertThat(read("visits")).containsExactly("u1=home>cart");
    }

    @Test
    void ordersFollowTheirCustomersCity() {
        KTable<String, String> orders = builder.table("orders"); // The value is a customer's key.
        KTable<String, String> cities = builder.table("customer-cities");
        orders.join(cities, customer -> customer, (customer, city) -> city, TableJoined.as("order-cities"))
                .groupBy((order, city) -> KeyValue.pair(city, order), Grouped.as("by-city"))
                .count(Materialized.as("orders-per-city"));
        start();
        pipe("customer-cities", "c1", "Lyon", 0);
        pipe("orders", "o1", "c1", 1);
        pipe("customer-cities", "c1", "Oslo", 2);
        KeyValueStore<String, Long> counts = driver.getKeyValueStore("orders-per-city");
        assertThat(List.of(counts.get("Lyon"), counts.get("Oslo"))).containsExactly(0L, 1L);
    }

    @Test
    void aPaymentPassesOnceUntilItIsForgotten() {
        StoreBuilder<KeyValueStore<String, Long>> seen =
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore("seen"), Serdes.String(), Serdes.Long());
        Topology topology = new Topology()
                .addSource("payments", "payments")
                .addProcessor("dedupe", Dedupe::new, "payments")
                .addStateStore(seen, "dedupe")
                .addSink("unique", "unique-payments", "dedupe");
        start(topology, 1);
        pipe("payments", "p1", "first", 0);
        pipe("payments", "p1", "again", 1);
        pipe("payments", "p2", "other", 700_000);
        pipe("payments", "p1", "later", 700_001);
        assertThat(read("unique-payments")).containsExactly("p1=first", "p2=other", "p1=later");
    }

    @Test
    void aProcessorRunsAlone() {
        MockProcessorContext<String, String> context = new MockProcessorContext<>();
        StateStore store = Stores.keyValueStoreBuilder(
                        Stores.inMemoryKeyValueStore("seen"), Serdes.String(), Serdes.Long())
                .withLoggingDisabled()
                .build();
        store.init(context.getStateStoreContext(), store);
        context.addStateStore(store);

        Dedupe dedupe = new Dedupe();
        dedupe.init(context);
        dedupe.process(new Record<>("p1", "10", 0));
        dedupe.process(new Record<>("p1", "10", 1));
        assertThat(context.forwarded()).hasSize(1);
    }

    static final class Dedupe extends ContextualProcessor<String, String, String, String> {
        private static final Duration MEMORY = Duration.ofMinutes(10);

        private KeyValueStore<String, Long> seen;

        @Override
        public void init(ProcessorContext<String, String> context) {
            super.init(context);
            seen = context.getStateStore("seen");
            context.schedule(MEMORY, PunctuationType.STREAM_TIME, this::forget);
        }

        @Override
        public void process(Record<String, String> record) {
            if (seen.putIfAbsent(record.key(), record.timestamp()) == null) {
                context().forward(record);
            }
        }

        private void forget(long now) {
            try (KeyValueIterator<String, Long> keys = seen.all()) {
                keys.forEachRemaining(entry -> {
                    if (entry.value < now - MEMORY.toMillis()) {
                        seen.delete(entry.key);
                    }
                });
            }
        }
    }
}
