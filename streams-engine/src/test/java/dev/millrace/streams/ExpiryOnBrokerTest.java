package dev.millrace.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.QueryableStoreTypes;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;

class ExpiryOnBrokerTest extends OnBroker {
    private static final int KEYS = 1_000;

    /** The deletions take four seconds in all. Each would be seen again after an abort. */
    @Test
    void aJumpInTimeHidesKeysAtOnceAndDeletesThemOverManyTransactions() {
        cluster.settings.put("transaction.timeout.ms", 2_500);
        AtomicInteger deletions = new AtomicInteger();
        StreamsBuilder builder = new StreamsBuilder();
        builder.table(
                        cluster.in,
                        Materialized.<String, String, KeyValueStore<Bytes, byte[]>>as("rows")
                                .withTimeToLive(Duration.ofMinutes(10)))
                .toStream()
                .filter((key, value) -> value == null)
                .peek((key, value) -> {
                    deletions.incrementAndGet();
                    LockSupport.parkNanos(4_000_000);
                })
                .to(cluster.out);
        cluster.sendKeys(KEYS);
        KafkaStreams streams = cluster.running(builder.build());
        ReadOnlyKeyValueStore<String, String> rows =
                streams.store(StoreQueryParameters.fromNameAndType("rows", QueryableStoreTypes.keyValueStore()));
        Cluster.eventually(() -> assertThat(rows.all()).toIterable().hasSize(KEYS));

        long later = System.currentTimeMillis() + Duration.ofMinutes(11).toMillis();
        cluster.send(new ProducerRecord<>(cluster.in, 0, later, "tick", (String) null));
        cluster.send(new ProducerRecord<>(cluster.in, 1, later, "tock", (String) null));

        Cluster.eventually(() -> assertThat(rows.all()).isExhausted());
        assertThat(deletions).hasValueLessThan(KEYS / 2);
        cluster.expect(cluster.out, records -> assertThat(records).hasSizeBetween(1, KEYS - 1));
        cluster.expect(cluster.out, records -> assertThat(records).hasSize(KEYS));
        assertThat(deletions).hasValue(KEYS);
        cluster.expect(
                cluster.id + "-rows-changelog",
                records -> assertThat(records)
                        .filteredOn(record -> record.value() == null)
                        .hasSize(KEYS));
    }
}
