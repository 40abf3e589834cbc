package dev.millrace.verification.faults;

import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.Windowed;
import java.time.Duration;
import java.util.Properties;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Utils;

/** The program under the faults: it passes its input through slow calls, copies it, and counts it behind a repartition, in
 * all and by the minute. With a third argument there are such calls just above and below the counts too. */
final class CountingApp {
    private CountingApp() {}

    public static void main(String[] args) {
        Properties settings = new Properties();
        settings.put("application.id", "faults");
        settings.put("bootstrap.servers", args[0]);
        settings.put("state.dir", args[1]);
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
        // A short session keeps the test short, and a small budget keeps RocksDB and checkpoints in play.
        settings.put("session.timeout.ms", 3_000);
        settings.put("state.heap.max.bytes", 600_000);

        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> input =
                builder.<String, String>stream("input").mapValuesConcurrently(CountingApp::call, 100);
        UnaryOperator<KStream<String, String>> further =
                stream -> args.length > 2 ? stream.mapValuesConcurrently(CountingApp::call, 200) : stream;
        input.to("copies");
        KGroupedStream<String, String> pages = further.apply(
                        input.selectKey((id, page) -> page).repartition(Repartitioned.as("pages")))
                .groupByKey();
        further.apply(pages.count(Materialized.as("totals")).toStream().mapValues(count -> count.toString()))
                .to("counts");
        KTable<Windowed<String>, Long> minutes = pages.windowedBy(
                        TimeWindows.ofSizeAndGrace(Duration.ofMinutes(1), Duration.ofHours(1)))
                .count(Materialized.as("minutes"));
        // A sink of windowed keys has to ask for its partitions, which an outage makes fail.
        minutes.toStream().to("windows");
        minutes.toStream((window, count) -> window.key() + "@" + window.window().start())
                .mapValues(count -> count.toString())
                .to("counts");

        KafkaStreams streams = new KafkaStreams(builder.build(), settings);
        streams.start();
        while (!streams.state().hasCompletedShutdown()) {
            System.out.println(
                    "STATUS " + streams.state() + " " + streams.status().tasks().size());
            Utils.sleep(100);
        }
    }

    private static String call(String key, String value) {
        Utils.sleep(20);
        return value;
    }
}
