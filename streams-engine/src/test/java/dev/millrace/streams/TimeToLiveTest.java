package dev.millrace.streams;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that expire, as a topology sees them. */
class TimeToLiveTest extends OnDriver {
    private static final Duration LIFE = ofMillis(100);

    @ParameterizedTest
    @ValueSource(strings = {"cached", "uncached", "live", "memory", "headers", "unlogged"})
    void anAggregateIsDeletedAndStartsAfresh(String kind) {
        Materialized<String, String, KeyValueStore<Bytes, byte[]>> store = expiring("all");
        switch (kind) {
            case "uncached" -> store.withCachingDisabled();
            case "live" -> store.withLiveValues();
            case "memory" -> store.withStoreType(Materialized.StoreType.IN_MEMORY);
            case "headers" -> settings.put("dsl.store.format", "headers");
            case "unlogged" -> store.withLoggingDisabled();
            default -> store.withCachingEnabled();
        }
        grouped().reduce(String::concat, store).toStream().to("out");
        start();

        pipe("in", "a", "1", 0);
        pipe("in", "b", "2", 10);
        pipe("in", "a", "3", 99);
        pipe("in", "c", "4", 109);
        pipe("in", "b", "5", 110);
        pipe("in", "a", "6", 1_000);

        assertThat(output("out").readRecordsToList())
                .map(record -> record.key() + "=" + record.value() + "@" + record.timestamp())
                .containsExactly(
                        "a=1@0",
                        "b=2@10",
                        "a=13@99",
                        "c=4@109",
                        "b=null@110",
                        "b=5@110",
                        "a=null@199",
                        "c=null@209",
                        "b=null@210",
                        "a=6@1000");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aGroupBelowSubtractsEachRowOnceWhateverTheOrderAndAcrossRestores(boolean cached) {
        builder.table("in", cached ? expiring("rows") : expiring("rows").withCachingDisabled())
                .groupBy((key, group) -> KeyValue.pair(group, key), Grouped.as("groups"))
                .count(Materialized.as("sizes"));
        start();
        Random random = new Random(1);
        Map<String, KeyValue<String, Long>> rows = new HashMap<>();
        long now = 1_000;

        for (int i = 0; i < 1_500; i++) {
            long time = random.nextInt(5) == 0 ? now - random.nextInt(150) : (now += random.nextInt(i % 50 + 1));
            String key = "k" + random.nextInt(12);
            String group = random.nextInt(8) == 0 ? null : "g" + random.nextInt(3);
            pipe("in", key, group, time);
            rows.put(key, KeyValue.pair(group, time));
            long horizon = now - LIFE.toMillis();
            rows.values().removeIf(row -> row.key == null || row.value <= horizon);
            if (i % 100 == 99) {
                driver.restart();
            }

            assertThat(keysOf("rows")).containsExactlyInAnyOrderElementsOf(rows.keySet());
            for (String name : List.of("g0", "g1", "g2")) {
                Long size = driver.<String, Long>getKeyValueStore("sizes").get(name);
                assertThat(size == null ? 0 : size)
                        .isEqualTo(rows.values().stream()
                                .filter(row -> row.key.equals(name))
                                .count());
            }
        }
    }

    @Test
    void aJoinedRowGoesWhenBothSidesExpireAtOnce() {
        builder.table("left", expiring("lefts"))
                .join(builder.table("right", expiring("rights")), String::concat)
                .toStream()
                .to("out");
        start();

        pipe("left", "a", "l", 0);
        pipe("right", "a", "r", 0);
        pipe("left", "b", "l", 100);

        assertThat(read("out")).containsExactly("a=lr", "a=null");
    }

    @Test
    void aStreamFindsNoExpiredRowAndANamelessTableExpiresToo() {
        KTable<String, String> table = builder.table("rows", nameless());
        builder.<String, String>stream("in")
                .leftJoin(table, (value, row) -> value + row)
                .to("out");
        builder.table("alone", nameless()).toStream().to("changes");
        start();

        pipe("rows", "a", "+", 0);
        pipe("alone", "a", "+", 0);
        pipe("in", "a", "1", 99);
        pipe("in", "a", "2", 100);

        assertThat(read("out")).containsExactly("a=1+", "a=2null");
        assertThat(read("changes")).containsExactly("a=+", "a=null");
    }

    @Test
    void aGlobalTableExpiresByItsOwnTopicsTime() {
        builder.<String, String>stream("in")
                .leftJoin(
                        builder.globalTable("rows", expiring("global")), (key, value) -> key, (value, row) -> "" + row)
                .to("out");
        start();

        pipe("rows", "a", "+", 0);
        pipe("in", "a", "", 5_000);
        pipe("rows", "b", "+", 100);
        pipe("in", "a", "", 5_000);

        assertThat(read("out")).containsExactly("a=+", "a=null");
        assertThat(keysOf("global")).containsExactly("b");
    }

    @Test
    void aPlainStoreCountsFromTheStreamTimeOfTheWriteAlsoAfterARestore() {
        builder.addStateStore(
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore("seen"), Serdes.String(), Serdes.String())
                        .withTimeToLive(LIFE));
        builder.<String, String>stream("in").process(FirstOnly::new, "seen").to("out");
        start();

        pipe("in", "a", "1", 1_000);
        pipe("in", "late", "2", 5);
        driver.restart();
        pipe("in", "late", "3", 6);
        pipe("in", "a", "4", 1_099);
        pipe("in", "late", "5", 1_100);

        assertThat(read("out")).containsExactly("a=1", "late=2", "late=5");
        assertThat(keysOf("seen")).containsExactly("late");
    }

    @Test
    void aRecordThatFailsNeitherRenewsAKeyNorMovesTheClock() {
        settings.put("errors.policy", "dead-letter");
        builder.table("in", expiring("rows").withCachingDisabled())
                .toStream()
                .peek((key, value) -> failIf("bad".equals(value)))
                .to("out");
        start();

        pipe("in", "a", "1", 0);
        pipe("in", "a", "bad", 50);
        pipe("in", "b", "2", 100);
        pipe("in", "c", "bad", 9_000);
        pipe("in", "d", "3", 110);

        assertThat(read("out")).containsExactly("a=1", "a=null", "b=2", "b=null", "d=3");
        assertThat(keysOf("rows")).containsExactly("d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "a store", "a cached store"})
    void aDeletionThatFailsIsADeadLetterOfItsOwn(String between) {
        settings.put("errors.policy", "dead-letter");
        settings.put("errors.dead.letter.queue.topic.name", "letters");
        KTable<String, String> rows = builder.table("in", expiring("rows"));
        Materialized<String, String, KeyValueStore<Bytes, byte[]>> copy = Materialized.as("copy");
        if (between.equals("a store")) {
            copy.withCachingDisabled();
        }
        (between.equals("nothing") ? rows : rows.mapValues(value -> value, copy))
                .toStream()
                .peek((key, value) -> failIf(key.equals("a") && value == null))
                .to("out");
        start();

        pipe("in", "a", "1", 0);
        pipe("in", "b", "2", 1);
        pipe("in", "c", "3", 200);

        assertThat(read("out")).containsExactly("a=1", "b=2", "b=null", "c=3");
        assertThat(read("letters")).containsExactly("a=null");
        assertThat(keysOf("rows")).containsExactly("c");
    }

    @Test
    void aDeletionThatFailsIsTriedAgain() {
        settings.put("errors.policy", "retry");
        AtomicBoolean broken = new AtomicBoolean(true);
        builder.table("in", expiring("rows"))
                .toStream()
                .peek((key, value) -> failIf(value == null && broken.get()))
                .to("out");
        start();
        pipe("in", "a", "1", 0);

        assertThatThrownBy(() -> pipe("in", "b", "2", 100)).isInstanceOf(StreamsException.class);
        broken.set(false);
        driver.advanceWallClockTime(Duration.ofMinutes(1));

        assertThat(read("out")).containsExactly("a=1", "a=null", "b=2");
    }

    @Test
    void windowsAreRefused() {
        grouped().windowedBy(TimeWindows.ofSizeWithNoGrace(LIFE)).count(expiringCounts("windows"));

        assertThatThrownBy(this::start).hasMessageContainingAll("\"windows\"", "Set its retention instead");
    }

    @Test
    void sessionsAreRefused() {
        grouped().windowedBy(SessionWindows.ofInactivityGapWithNoGrace(LIFE)).count(expiringCounts("sessions"));

        assertThatThrownBy(this::start).hasMessageContainingAll("\"sessions\"", "Set its retention instead");
    }

    @Test
    void aTableThatIsRestoredFromItsInputIsRefused() {
        builder.table("in", expiring("rows"));
        Properties optimized = new Properties();
        optimized.put("topology.optimization", "all");

        assertThatThrownBy(() -> start(builder.build(optimized), 1))
                .hasMessageContainingAll("\"rows\"", "reuse.ktable.source.topics", "toTable");
    }

    @Test
    void versionsAViewAndABadDurationAreRefused() {
        assertThatThrownBy(() -> Stores.versionedKeyValueStoreBuilder(
                                Stores.persistentVersionedKeyValueStore("versions", LIFE), null, null)
                        .withTimeToLive(LIFE))
                .hasMessageContainingAll("\"versions\"", "is versioned");
        assertThatThrownBy(() -> builder.<String, String>table("in").filter((key, value) -> true, nameless()))
                .hasMessageContainingAll("TimeToLiveTest.java", "Materialized.as(name)");
        assertThatThrownBy(() -> nameless().withTimeToLive(Duration.ZERO))
                .hasMessageStartingWith("The time to live must be from 1");
    }

    private KGroupedStream<String, String> grouped() {
        return builder.<String, String>stream("in").groupByKey();
    }

    private List<String> keysOf(String store) {
        List<String> keys = new ArrayList<>();
        try (var rows = driver.<String, String>getKeyValueStore(store).all()) {
            rows.forEachRemaining(row -> keys.add(row.key));
        }
        return keys;
    }

    private static Materialized<String, String, KeyValueStore<Bytes, byte[]>> expiring(String name) {
        return Materialized.<String, String, KeyValueStore<Bytes, byte[]>>as(name)
                .withTimeToLive(LIFE);
    }

    private static <S extends StateStore> Materialized<String, Long, S> expiringCounts(String name) {
        return Materialized.<String, Long, S>as(name).withTimeToLive(LIFE);
    }

    private static Materialized<String, String, KeyValueStore<Bytes, byte[]>> nameless() {
        return Materialized.<String, String, KeyValueStore<Bytes, byte[]>>with(null, null)
                .withTimeToLive(LIFE);
    }

    private static void failIf(boolean condition) {
        if (condition) {
            throw new IllegalStateException("planted");
        }
    }

    private static final class FirstOnly extends ContextualProcessor<String, String, String, String> {
        @Override
        public void process(Record<String, String> record) {
            KeyValueStore<String, String> seen = context().getStateStore("seen");
            if (seen.putIfAbsent(record.key(), "") == null) {
                context().forward(record);
            }
        }
    }
}
