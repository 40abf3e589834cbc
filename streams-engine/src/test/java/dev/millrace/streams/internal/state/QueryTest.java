package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.query.FailureReason;
import dev.millrace.streams.query.KeyQuery;
import dev.millrace.streams.query.MultiVersionedKeyQuery;
import dev.millrace.streams.query.Position;
import dev.millrace.streams.query.PositionBound;
import dev.millrace.streams.query.QueryConfig;
import dev.millrace.streams.query.QueryResult;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.VersionedRecord;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the comparison with Kafka Streams' test driver cannot show of queries. */
class QueryTest {
    private static final QueryConfig COMMITTED = new QueryConfig(true, IsolationLevel.READ_COMMITTED);

    @TempDir
    Path directory;

    private Rig rig;

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aQueryOfCommittedDataHasTheValueAndThePositionOfTheLastCommit() {
        KeyValueStore<String, String> store = open(Map.of(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true));
        put(store, "aa");
        rig.commit();
        put(store, "bb");
        QueryResult<String> result = store.query(KeyQuery.withKey("01"), PositionBound.unbounded(), COMMITTED);
        assertThat(result.getResult()).isEqualTo("aa");
        assertThat(result.getPosition()).isEqualTo(at(0));
        assertThat(result.getExecutionInfo()).singleElement().asString().contains("\"s\"");
        assertThat(store.query(KeyQuery.withKey("01"), PositionBound.at(at(1)), COMMITTED)
                        .getFailureReason())
                .isEqualTo(FailureReason.NOT_UP_TO_BOUND);
        assertThat(store.get("01")).isEqualTo("bb");
    }

    @Test
    void aStoreThatReadsSeveralPartitionsIsBoundInEach() {
        KeyValueStore<String, String> store = open(Map.of());
        rig.inFlight().set(new TopicPartition("global", 3), 5, 0, InFlight.NO_HEADERS);
        store.put("01", "aa");
        assertThat(LongStream.of(5, 6)
                        .mapToObj(offset ->
                                PositionBound.at(Position.emptyPosition().withComponent("global", 3, offset)))
                        .map(bound -> store.query(KeyQuery.withKey("01"), bound, COMMITTED)
                                .isSuccess()))
                .containsExactly(true, false);
    }

    @Test
    void thePositionOutlivesARestart() {
        put(open(Map.of()), "aa");
        rig.commit();
        rig.kill();
        assertThat(rig.start().store("s").getPosition()).isEqualTo(at(0));
    }

    @Test
    void aReadOnlyViewRefusesWritesAlsoThroughTheViewsThatItGives() {
        rig = new Rig(directory, 1 << 30, KeyValueModel.builder(Stores.inMemoryKeyValueStore("s"))).start();
        @SuppressWarnings("unchecked")
        KeyValueStore<String, String> view =
                (KeyValueStore<String, String>) Views.plain(Views.readOnly(rig.store("s")));
        assertThatThrownBy(() -> view.put("01", "aa")).isInstanceOf(UnsupportedOperationException.class);
        assertThat(view.get("01")).isNull();
    }

    @Test
    void aScanThatOutlivesItsTaskSaysSo() {
        KeyValueStore<String, String> store = open(Map.of());
        IntStream.range(0, 100).forEach(i -> store.put("%02x".formatted(i), "aa"));
        KeyValueIterator<String, String> rows =
                CompletableFuture.supplyAsync(store::all).join();
        rig.abort();
        assertThatThrownBy(() -> Model.drain(rows)).isInstanceOf(InvalidStateStoreException.class);
    }

    @Test
    void aPrefixOfHighBytesFindsItsKeys() {
        KeyValueStore<String, String> store = open(Map.of());
        Stream.of("fe", "ff", "ffff01").forEach(key -> store.put(key, "aa"));
        assertThat(Model.drain(store.prefixScan("ff", Hex.SERDE.serializer()))).containsExactly("ff=aa", "ffff01=aa");
    }

    /** Kafka Streams gives none. */
    @Test
    void aSpanFindsTheVersionThatEndsLongAfterIt() {
        VersionedKeyValueStore<String, String> store = versions();
        store.put("01", "aa", 25_000);
        store.put("01", "bb", 125_000);
        MultiVersionedKeyQuery<String, String> query =
                MultiVersionedKeyQuery.<String, String>withKey("01").toTime(Instant.ofEpochSecond(30));
        assertThat(store.query(query, PositionBound.unbounded(), COMMITTED).getResult())
                .toIterable()
                .containsExactly(new VersionedRecord<>("aa", 25_000, 125_000));
    }

    /** Kafka Streams takes the last write for the newest version. */
    @Test
    void aWriteBeforeADeletionThatReplacedAValueIsNotTheNewest() {
        VersionedKeyValueStore<String, String> store = versions();
        store.delete("01", 0);
        store.put("01", "aa", 25_000);
        store.put("01", null, 25_000);
        assertThat(store.put("01", "bb", 0)).isEqualTo(25_000);
        assertThat(store.get("01")).isNull();
    }

    private VersionedKeyValueStore<String, String> versions() {
        rig = new Rig(
                directory,
                1 << 30,
                Stores.versionedKeyValueStoreBuilder(
                        Stores.persistentVersionedKeyValueStore("s", VersionedModel.HISTORY), Hex.SERDE, Hex.SERDE));
        return rig.start().store("s");
    }

    private KeyValueStore<String, String> open(Map<String, Object> settings) {
        rig = new Rig(
                directory,
                settings,
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore("s"), Hex.SERDE, Hex.SERDE));
        return rig.start().store("s");
    }

    private void put(KeyValueStore<String, String> store, String value) {
        rig.record(0);
        store.put("01", value);
    }

    private static Position at(long offset) {
        return Position.emptyPosition().withComponent(Rig.INPUT.topic(), 0, offset);
    }
}
