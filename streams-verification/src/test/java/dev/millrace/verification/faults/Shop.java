package dev.millrace.verification.faults;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;

/**
 * The program of the long runs. It joins orders to their payments, repartitions them by customer, joins them to the
 * customers' regions, numbers them, and tallies them in all and by window. {@link Ledger} says what must come out.
 *
 * <p>A tally holds a count and a bit for each order in it. In a bare count, a repeat could hide a loss.
 */
final class Shop {
    static final int PARTITIONS = 4;
    static final long WINDOW_MS = 20_000;

    private Shop() {}

    static String output(String application) {
        return application + "-results";
    }

    static Properties settings(String application, String servers, String stateDirectory) {
        Properties settings = new Properties();
        settings.put("application.id", application);
        settings.put("bootstrap.servers", servers);
        settings.put("state.dir", stateDirectory);
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
        // Small budgets keep RocksDB and checkpoints in play, and fewer commits spare the machine.
        settings.put("state.heap.max.bytes", 2 << 20);
        settings.put("state.native.max.bytes", 8 << 20);
        settings.put("commit.interval.ms", 500);
        return settings;
    }

    /** The grace has to outlast the longest time for which one task may lag behind another. */
    static Topology topology(String application, Duration grace) {
        String output = output(application);
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> orders = builder.stream("orders");
        orders.join(
                        builder.<String, String>stream("payments"),
                        (order, payment) -> order + " " + payment,
                        JoinWindows.ofTimeDifferenceAndGrace(Duration.ofSeconds(10), grace))
                .selectKey((id, both) -> "paid/" + id)
                .to(output);

        KStream<String, String> byCustomer =
                orders.selectKey((id, order) -> field(order, 1)).repartition(Repartitioned.as("by-customer"));
        builder.addStateStore(
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore("numbers"), Serdes.String(), Serdes.Long()));
        byCustomer
                .leftJoin(
                        builder.<String, String>table("regions", Materialized.as("regions")),
                        (order, region) -> field(order, 0) + " " + region)
                .process(Numbering::new, "numbers")
                .to(output);

        KGroupedStream<String, String> grouped = byCustomer.groupByKey();
        grouped.aggregate(() -> "0 0", (key, order, tally) -> add(tally, field(order, 2)), Materialized.as("totals"))
                .toStream((customer, tally) -> "total/" + customer)
                .to(output);
        grouped.windowedBy(TimeWindows.ofSizeAndGrace(Duration.ofMillis(WINDOW_MS), grace))
                .aggregate(() -> "0 0", (key, order, tally) -> add(tally, field(order, 3)), Materialized.as("windows"))
                .toStream()
                .map((window, tally) -> KeyValue.pair(
                        "window/" + window.key() + "@" + window.window().start(), tally))
                .to(output);
        return builder.build();
    }

    private static String add(String tally, String bit) {
        return (Long.parseLong(field(tally, 0)) + 1) + " "
                + new BigInteger(field(tally, 1), 16)
                        .setBit(Integer.parseInt(bit))
                        .toString(16);
    }

    private static String field(String text, int index) {
        return text.split(" ", -1)[index];
    }

    /** Gives each order the next number of its customer. */
    private static final class Numbering extends ContextualProcessor<String, String, String, String> {
        @Override
        public void process(Record<String, String> order) {
            KeyValueStore<String, Long> numbers = context().getStateStore("numbers");
            Long last = numbers.get(order.key());
            long number = last == null ? 1 : last + 1;
            numbers.put(order.key(), number);
            context().forward(order.withKey("number/" + order.key()).withValue(order.value() + " " + number));
        }
    }
}
