package dev.millrace.streams;

import static dev.millrace.streams.Cluster.ADMIN;
import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** An edited program starts on the topics of its predecessor. */
class TopologyGuardTest extends OnBroker {
    private static final String FIRST = "KSTREAM-AGGREGATE-STATE-STORE-0000000002";

    @Test
    void oneMoreFilterIsRefusedAndThePrintedEditKeepsTheCountsAndTheUnreadRecords() throws Exception {
        count(counting(0, null), 1);
        Map<String, Object> before = traces();

        String refusal = refusalOf(counting(1, null));

        assertThat(traces()).isEqualTo(before);
        assertThat(refusal).containsPattern("At TopologyGuardTest.java:\\d+, name the store with Materialized.as");
        count(counting(0, null), 2);
        cluster.send(new ProducerRecord<>(cluster.id + "-" + FIRST + "-repartition", "key0", "value"));
        assertThat(refusalOf(counting(1, null))).contains("its unread records would be left behind");
        count(counting(1, find("Materialized.as\\(\"(.*?)\"", refusal)), 4);
    }

    @Test
    void theSettingAcceptsOneLossAndNoLaterOne() {
        count(counting(0, null), 1);
        cluster.settings.put("topology.guard.accept.loss", find("accept.loss=(\\S+)", refusalOf(counting(1, null))));
        assertThat(refusalOf(counting(2, null))).contains(FIRST);

        count(counting(1, null), 1);

        assertThat(refusalOf(counting(2, null)))
                .contains("-0000000003\" of the count")
                .doesNotContain(FIRST);
        assertThat(refusalOf(counting(0, null)))
                .as("going back would lose the new counts")
                .contains("-0000000003", "go on from what an earlier version left");
    }

    @Test
    void aCountThatIsAddedAfterAnAcceptedLossIsNotTakenForTheLostOne() {
        count(counting(0, null), 1);
        cluster.settings.put("topology.guard.accept.loss", find("accept.loss=(\\S+)", refusalOf(counting(1, null))));
        count(counting(1, null), 1);

        KafkaStreams added =
                cluster.running(counting(1, null, in -> in.groupByKey().count()));

        eventually(() -> assertThat(UpgradeTest.get(added, "KSTREAM-AGGREGATE-STATE-STORE-0000000003", "key0"))
                .isEqualTo(1L));
    }

    @Test
    void topicsThatHoldNothingMayBeLeftBehind() {
        cluster.running(counting(0, null)).close();
        KafkaStreams renamed = cluster.running(table("rows"));
        cluster.send("key", "value");
        cluster.expectValues("value");
        cluster.send("key", null);
        cluster.expectValues("value", null);
        renamed.close();

        cluster.running(table("other"));
        cluster.send("key", "again");
        cluster.expectValues("value", null, "again");
    }

    @Test
    void twoVersionsStartAtOnceAndARollbackLeavesAnAddedStoreBehind() {
        List<KafkaStreams> both = List.of(cluster.start(counting(0, "counts")), cluster.start(counting(1, "counts")));
        both.forEach(streams -> cluster.awaitState(streams, KafkaStreams.State.RUNNING));
        both.forEach(streams -> streams.close(Duration.ZERO));
        both.forEach(KafkaStreams::close);
        count(withAnotherStore(0), 1);

        count(counting(0, "counts"), 2);

        assertThat(refusalOf(withAnotherStore(1)))
                .as("the added store is not forgotten")
                .contains("Materialized.as");
        assertThat(cluster.failures).isEmpty();
    }

    @Test
    void withoutARecordTheInternalTopicsTellAndAfterAResetNothingDoes() throws Exception {
        cluster.settings.put("topology.guard.enabled", false);
        count(counting(0, null), 1);
        assertThat(internalTopics()).hasSize(2);
        cluster.settings.remove("topology.guard.enabled");
        String neighbours = cluster.id + "-two-" + FIRST + "-changelog";
        Cluster.BROKER.createTopic(neighbours, 1);
        cluster.send(new ProducerRecord<>(neighbours, "key", "value"));

        assertThat(refusalOf(counting(1, null)))
                .contains("Materialized.as(\"" + FIRST + "\")")
                .doesNotContain("two-");
        count(counting(0, null), 2);

        // Kafka's reset tool goes by the same prefix and suffixes.
        assertThat(internalTopics()).contains(cluster.id + "-millrace-topology-changelog");
        ADMIN.deleteTopics(internalTopics()).all().get();
        eventually(() -> assertThat(internalTopics()).isEmpty());
        count(counting(1, null), 1);
    }

    @Test
    void aRecordOfALaterFormatIsNotTakenForNone() {
        String topic = cluster.id + "-millrace-topology-changelog";
        Cluster.BROKER.createTopic(topic, 1);
        cluster.send(new ProducerRecord<>(topic, "key", "millrace-topology 2\n"));

        assertThat(cluster.failureOf(counting(0, null))).hasMessageContainingAll(topic, "later release");
    }

    private Topology counting(int filters, String store) {
        return counting(filters, store, in -> {});
    }

    private Topology counting(int filters, String store, Consumer<KStream<String, String>> more) {
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> in = builder.stream(cluster.in);
        count(filtered(in, filters), store);
        more.accept(in);
        return builder.build();
    }

    private Topology withAnotherStore(int filters) {
        return counting(0, "counts", in -> filtered(in, filters).groupByKey().count());
    }

    private Topology table(String store) {
        StreamsBuilder builder = new StreamsBuilder();
        builder.table(cluster.in, Materialized.as(store)).toStream().to(cluster.out);
        return builder.build();
    }

    private static KStream<String, String> filtered(KStream<String, String> in, int filters) {
        return filters == 0 ? in : filtered(in.filter((key, value) -> true), filters - 1);
    }

    private void count(KStream<String, String> in, String store) {
        KGroupedStream<String, String> groups = in.groupBy((key, value) -> key);
        (store == null ? groups.count() : groups.count(Materialized.as(store)))
                .toStream()
                .mapValues(count -> count.toString())
                .to(cluster.out);
    }

    /** Runs the topology for one more record. */
    private void count(Topology topology, long expected) {
        cluster.sendKeys(1);
        try (KafkaStreams streams = cluster.running(topology)) {

            String store = topology.describe().toString().replaceFirst("(?s).*stores: \\[([^\\]]+)\\].*", "$1");
            eventually(() -> assertThat(UpgradeTest.get(streams, store, "key0")).isEqualTo(expected));
        }
    }

    private String refusalOf(Topology topology) {
        String message = cluster.failureOf(topology).getMessage();
        assertThat(message).startsWith("This topology would lose state");
        return message;
    }

    private static String find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private List<String> internalTopics() throws Exception {
        return ADMIN.listTopics().names().get().stream()
                .filter(topic -> topic.matches(cluster.id + "-.*-(changelog|repartition)"))
                .toList();
    }

    /** The end of each internal topic, the group's offsets, and every local file's length and time. */
    private Map<String, Object> traces() throws Exception {
        Map<String, Object> traces = new TreeMap<>();
        for (String topic : internalTopics()) {
            TopicPartition first = new TopicPartition(topic, 0);
            traces.put(
                    topic,
                    ADMIN.listOffsets(Map.of(first, OffsetSpec.latest()))
                            .partitionResult(first)
                            .get()
                            .offset());
        }
        traces.put(
                "offsets",
                ADMIN.listConsumerGroupOffsets(cluster.id)
                        .partitionsToOffsetAndMetadata()
                        .get());
        try (Stream<Path> files = Files.walk(directory)) {
            files.map(Path::toFile)
                    .forEach(file -> traces.put(file.toString(), List.of(file.length(), file.lastModified())));
        }
        return traces;
    }
}
