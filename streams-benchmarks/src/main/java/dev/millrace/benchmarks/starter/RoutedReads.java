package dev.millrace.benchmarks.starter;

import static java.util.Objects.requireNonNull;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.StreamsStores;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.Materialized;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.kafka.core.KafkaTemplate;

/** One of two instances of a count. The reader asks {@code StreamsStores} for keys that the other one owns. */
public final class RoutedReads {
    /** The line that says that the instance which only answers runs. */
    public static final String READY = "answering";

    private static final int PARTITIONS = 4;

    private RoutedReads() {}

    /** Takes the input topic, the number of reads or 0 to only answer, and then the service's settings. */
    public static void main(String[] args) {
        int reads = Integer.parseInt(args[1]);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(args[0], Consumed.with(Serdes.String(), Serdes.String()))
                .groupByKey()
                .count(Materialized.as("totals"));
        WebService service = WebService.start(
                builder.build(),
                new NewTopic(args[0], PARTITIONS, (short) 1),
                Arrays.copyOfRange(args, 2, args.length));
        if (reads == 0) {
            service.awaitRunning(PARTITIONS);
            System.out.println(READY);
        } else {
            service.awaitRunning(PARTITIONS / 2);
            read(service, args[0], reads).print();
        }
    }

    @SuppressWarnings("unchecked") // Boot's template writes strings.
    private static Timings read(WebService service, String topic, int reads) {
        KafkaStreams streams = service.context().getBean(StreamsInstances.class).get("measured");
        List<Integer> own = streams.status().tasks().stream()
                .map(task -> task.id().partition())
                .toList();
        List<String> keys = IntStream.range(0, 2_000)
                .mapToObj(key -> "user-" + key)
                .filter(key ->
                        !own.contains(requireNonNull(streams.queryMetadataForKey("totals", key, new StringSerializer()))
                                .partition()))
                .toList();
        KafkaTemplate<String, String> producer = service.context().getBean(KafkaTemplate.class);
        keys.forEach(key -> {
            // Every key is waited for below.
            Future<?> unused = producer.send(topic, key, "view");
        });
        StreamsStores.KeyValues<String, Long> totals =
                service.context().getBean(StreamsStores.class).keyValue("totals");
        WebService.await(
                "the counts",
                () -> keys.stream().allMatch(key -> totals.get(key).isPresent()));

        SplittableRandom random = new SplittableRandom(1);
        return Timings.of(
                reads,
                () -> Timings.nanosOf(() -> {
                    if (!totals.get(keys.get(random.nextInt(keys.size()))).equals(Optional.of(1L))) {
                        throw new IllegalStateException("A count is wrong");
                    }
                }));
    }
}
