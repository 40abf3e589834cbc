package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.kstream.Consumed;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Where a task begins to read, and in which order it takes its inputs. */
class InputTest extends OnBroker {
    private final StreamsBuilder builder = new StreamsBuilder();
    private final long now = System.currentTimeMillis();

    @Test
    void eachSourceHasItsOwnResetPolicy() {
        Map.of(
                        "earliest",
                        AutoOffsetReset.earliest(),
                        "latest",
                        AutoOffsetReset.latest(),
                        "hour",
                        AutoOffsetReset.byDuration(Duration.ofHours(1)))
                .forEach((name, policy) -> {
                    String topic = topic(name);
                    send(topic, name + " old", -Duration.ofHours(2).toMillis());
                    send(topic, name + " recent", 0);
                    builder.stream(topic, Consumed.with(policy)).to(cluster.out);
                });
        cluster.running(builder.build());
        send(cluster.in + "-latest", "latest new", 1);

        cluster.expect(
                cluster.out,
                records -> assertThat(records)
                        .extracting(ConsumerRecord::value)
                        .containsExactlyInAnyOrder("earliest old", "earliest recent", "hour recent", "latest new"));
    }

    @Test
    void thePolicyNoneStopsAnApplicationWithoutOffsets() {
        builder.stream(cluster.in, Consumed.with(AutoOffsetReset.none())).to(cluster.out);

        assertThat(cluster.failureOf(builder.build())).hasMessageContainingAll(cluster.in, "the reset policy is none");
    }

    @Test
    void aTaskWaitsForAnEmptyInputAsLongAsItIsTold() {
        cluster.settings.put("max.task.idle.ms", 3_000);
        String slow = topic("slow");
        builder.stream(cluster.in).merge(builder.stream(slow)).to(cluster.out);
        KafkaStreams streams = cluster.running(builder.build());
        send(cluster.in, "later", 10);
        eventually(() -> assertThat(streams.metadataForLocalThreads())
                .flatExtracting(ThreadMetadata::activeTasks)
                .anyMatch(task -> task.timeCurrentIdlingStarted().isPresent()));
        send(slow, "earlier", 0);

        cluster.expectValues("earlier", "later");
    }

    private String topic(String name) {
        Cluster.BROKER.createTopic(cluster.in + "-" + name, 2);
        return cluster.in + "-" + name;
    }

    private void send(String topic, String value, long fromNowMs) {
        cluster.send(new ProducerRecord<>(topic, 0, now + fromNowMs, "key", value));
    }
}
