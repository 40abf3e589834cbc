package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A store with a time to live on RocksDB, between commits and across restarts. */
class ExpiryTest {
    @TempDir
    Path directory;

    private Rig rig;
    private Table<String, String> table;

    /** The table as the steps below it have been told. */
    private Map<String, String> told = new HashMap<>();

    private final Set<String> valuesTold = new HashSet<>();

    @AfterEach
    void close() {
        if (rig != null) {
            rig.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"cached,100000000", "cached,40000", "uncached,40000", "live,100000000", "live,40000", "unlogged,40000"})
    void theStoreItsChangelogAndTheStepsBelowFollowAModelWhileTheTimeToLiveChanges(String kind, long budget) {
        Random random = new Random(kind.length() + budget);
        Map<String, ValueAndTimestamp<String>> rows = new HashMap<>();
        long now = 10_000;
        rig = new Rig(directory, budget);

        for (long life : new long[] {0, 300, 2_000, 50, 0, 700}) {
            rig.builders = List.of(builder(kind, life));
            open();
            for (int i = 0; i < 3_000; i++) {
                now += random.nextInt(1_000) == 0 ? 900 : random.nextInt(2);
                expire(now, Integer.MAX_VALUE);
                long horizon = now - life;
                rows.values().removeIf(row -> {
                    boolean expires = life > 0 && row.timestamp() <= horizon;
                    assertThat(!expires || valuesTold.contains(row.value())).isTrue();
                    return expires;
                });

                String key = "k" + random.nextInt(random.nextBoolean() ? 10 : 1_500);
                long time = now - (random.nextInt(6) == 0 ? random.nextInt(400) : 0);
                String value = random.nextInt(10) == 0 ? null : life + "/" + now + "/" + i;
                rig.record(time);
                Table<String, String>.Row row = table.row(key);
                if (random.nextBoolean()) {
                    assertThat(row.value()).isEqualTo(ValueAndTimestamp.getValueOrNull(rows.get(key)));
                }
                row.set(value, time, time, InFlight.NO_HEADERS);
                rows.compute(key, (same, old) -> ValueAndTimestamp.make(value, time));
                if (random.nextInt(400) == 0) {
                    rig.commit();
                }
            }
            rig.commit();
            Map<String, String> values = new HashMap<>();
            rows.forEach((key, row) -> values.put(key, row.value()));
            assertThat(told).isEqualTo(values);
            assertThat(logged()).isEqualTo(kind.equals("unlogged") ? Map.of() : values);

            // Work that is lost with its transaction.
            expire(now + 5_000, 20);
            told = values;
            rig.log("rows").compact();
            rig.kill();
        }
    }

    @Test
    void queriesSeeNoExpiredKeyWhileItWaitsToBeDeleted() {
        rig = new Rig(directory, 1 << 20, builder("cached", 100));
        open();
        put("old", 0);
        put("new", 50);
        rig.commit();

        expire(100, 0);
        KeyValueStore<String, ValueAndTimestamp<String>> store = rig.store("rows");

        assertThat(logged()).containsOnlyKeys("old", "new");
        assertThat(CompletableFuture.supplyAsync(() -> store.get("old")).join()).isNull();
        assertThat(store.get("new")).isNotNull();
        assertThat(store.all()).toIterable().map(row -> row.key).containsExactly("new");
        assertThat(store.reverseRange("a", "z")).toIterable().hasSize(1);
        assertThat(store.prefixScan("o", Serdes.String().serializer())).isExhausted();
        assertThat(store.putIfAbsent("old", ValueAndTimestamp.make("again", 100)))
                .isNull();
        expire(100, Integer.MAX_VALUE);
        assertThat(store.get("old").value()).isEqualTo("again");
    }

    @Test
    void aKeyThatComesAndGoesAllTheTimeTakesNoMoreRoomAsTimePasses() {
        rig = new Rig(directory, 100 << 20, builder("uncached", 2_000));
        rig.forgetful = true;
        open();
        long early = 0;

        for (long now = 0; now < 100_000; now++) {
            expire(now, Integer.MAX_VALUE);
            table.row("busy").set(null, now, now, InFlight.NO_HEADERS);
            put("busy", now);
            early = now == 10_000 ? rig.worker.bytes() : early;
        }

        assertThat(rig.worker.bytes()).isLessThan(early + (32 << 10));
    }

    @Test
    @Tag("long")
    void whatIsRememberedOfKeysThatLeftMemoryExpiresWithThem() {
        rig = new Rig(directory, 300_000, builder("uncached", 3_000));
        rig.forgetful = true;
        open();
        long[] least = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};

        for (int now = 0; now < 45_000; now++) {
            put("k" + now, now);
            if (rig.worker.wantsCommit()) {
                rig.commit();
                least[now / 15_000] = Math.min(least[now / 15_000], rig.worker.bytes());
            }
        }

        assertThat(told).hasSize(3_000);
        assertThat(least[2]).isLessThan(least[1] + (8 << 10));
    }

    @Test
    void aLimitedStoreForgetsWhatHasExpired() {
        rig = new Rig(
                directory,
                1 << 20,
                Stores.timestampedKeyValueStoreBuilder(Stores.lruMap("rows", 2), Serdes.String(), Serdes.String())
                        .withTimeToLive(Duration.ofMillis(100)));
        open();
        put("young", 50);
        put("old", 0);

        expire(100, Integer.MAX_VALUE);
        put("new", 100);
        rig.commit();

        assertThat(logged()).containsOnlyKeys("young", "new");
    }

    @Test
    void aUsersSupplierIsRefused() {
        var supplier = new KeyValueBytesStoreSupplier() {
            @Override
            public String name() {
                return "mine";
            }

            @Override
            public KeyValueStore<Bytes, byte[]> get() {
                return null;
            }

            @Override
            public String metricsScope() {
                return "mine";
            }
        };

        assertThatThrownBy(
                        () -> Stores.keyValueStoreBuilder(supplier, null, null).withTimeToLive(Duration.ofSeconds(1)))
                .hasMessageContainingAll("\"mine\"", "supplier of your own", "Use a supplier from Stores");
    }

    private static StoreBuilder<?> builder(String kind, long lifeMs) {
        StoreBuilder<?> builder = Stores.timestampedKeyValueStoreBuilder(
                Stores.persistentTimestampedKeyValueStore("rows"), Serdes.String(), Serdes.String());
        if (!kind.equals("uncached")) {
            builder.withCachingEnabled();
        }
        if (kind.equals("live")) {
            StoreDefinition.of(builder).withLiveValues();
        } else if (kind.equals("unlogged")) {
            builder.withLoggingDisabled();
        }
        return lifeMs > 0 ? builder.withTimeToLive(Duration.ofMillis(lifeMs)) : builder;
    }

    private void open() {
        table = new Table<>(rig.start().store("rows"));
        Step<String, Change<String>> below = (key, change, timestamp, headers) -> {
            String known = change.newValue() == null ? told.remove(key) : told.put(key, change.newValue());
            if (!Objects.equals(known, change.oldValue())) {
                throw new AssertionError("%s had %s, but came as %s.".formatted(key, known, change));
            }
            valuesTold.add(change.newValue());
        };
        table.emitTo(below, true);
    }

    private void put(String key, long time) {
        expire(time, Integer.MAX_VALUE);
        rig.record(time);
        table.row(key).set("value", time, time, InFlight.NO_HEADERS);
    }

    private void expire(long time, int steps) {
        Expiries expiries = rig.state.expiries();
        for (int left = steps; expiries != null && expiries.areDueAt(time) && left > 0; left--) {
            expiries.step();
        }
    }

    private Map<String, String> logged() {
        Map<String, String> values = new HashMap<>();
        rig.log("rows")
                .committed
                .forEach(record -> values.compute(
                        new String(record.key(), StandardCharsets.UTF_8),
                        (key, old) ->
                                record.value() == null ? null : new String(record.value(), StandardCharsets.UTF_8)));
        return values;
    }
}
