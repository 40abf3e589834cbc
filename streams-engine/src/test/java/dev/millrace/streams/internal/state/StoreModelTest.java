package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionBytesStoreSupplier;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.TimestampedBytesStore;
import dev.millrace.streams.state.VersionedBytesStore;
import dev.millrace.streams.state.VersionedBytesStoreSupplier;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import dev.millrace.streams.state.WindowStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every kind of store in one task against a model, through commits, spills and faults, while another thread queries. */
class StoreModelTest {
    private static final int RECORDS = 6_000;

    /** From spilling many times a commit to never leaving memory. */
    private static final long[] BUDGETS = {1, 300_000, 1L << 30};

    @TempDir
    Path directory;

    private Random random;
    private List<Model<?, ?>> models;
    private Rig rig;
    private long time;
    private boolean isolated;
    private List<List<String>> committedRows;
    private volatile Map<String, StateStore> queried = Map.of();
    private volatile boolean over;

    static LongStream fewSeeds() {
        return LongStream.range(0, 8);
    }

    static LongStream manySeeds() {
        return LongStream.range(8, Long.getLong("seeds", 120));
    }

    @ParameterizedTest
    @MethodSource("fewSeeds")
    void storesHoldWhatWasCommitted(long seed) {
        random = new Random(seed);
        boolean users = seed % 4 == 3;
        isolated = !users && seed % 2 == 1;
        models = users ? usersModels(random) : models(random);
        long budget = BUDGETS[(int) (seed % BUDGETS.length)];
        CompletableFuture<Integer> queries = CompletableFuture.supplyAsync(() -> query(new Random(seed)));
        try (Rig opened = new Rig(
                directory,
                Map.of(
                        StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG,
                        budget,
                        StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG,
                        isolated),
                models.stream().map(model -> model.builder).toArray(StoreBuilder[]::new))) {
            rig = opened;
            start();
            for (int i = 0; i < (budget == 1 ? RECORDS / 2 : RECORDS); i++) {
                processRecord();
                if (random.nextInt(i % 2_000 < 1_000 ? 25 : 400) == 0) {
                    endTransaction();
                }
            }
            commit();
            rig.state.close();
            start();
            models.forEach(Model::verify);
            assertThat(users || budget > 1 || rig.spills > 0).as("spilled").isTrue();
        } finally {
            over = true;
        }
        assertThat(queries.join()).isPositive();
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("manySeeds")
    void storesHoldWhatWasCommittedOnManySeeds(long seed) {
        storesHoldWhatWasCommitted(seed);
    }

    private static List<Model<?, ?>> models(Random random) {
        return List.of(
                new KeyValueModel(KeyValueModel.builder(Stores.persistentTimestampedKeyValueStore("disk")), random),
                new KeyValueModel(
                        KeyValueModel.builder(Stores.persistentTimestampedKeyValueStore("cached"))
                                .withCachingEnabled(),
                        random),
                new KeyValueModel(
                        KeyValueModel.builder(Stores.persistentTimestampedKeyValueStore("unlogged"))
                                .withLoggingDisabled()
                                .withCachingEnabled(),
                        random),
                new KeyValueModel(
                        KeyValueModel.builder(Stores.inMemoryKeyValueStore("memory"))
                                .withCachingEnabled(),
                        random),
                new KeyValueModel(
                        KeyValueModel.builder(Stores.inMemoryKeyValueStore("fleeting"))
                                .withLoggingDisabled(),
                        random),
                new WindowModel(
                        WindowModel.builder(WindowModel.supplier("windows", true, false))
                                .withCachingEnabled(),
                        random),
                new WindowModel(
                        WindowModel.builder(WindowModel.supplier("unlogged-windows", true, false))
                                .withLoggingDisabled(),
                        random),
                new WindowModel(WindowModel.builder(WindowModel.supplier("memory-windows", false, false)), random),
                new WindowModel(WindowModel.builder(WindowModel.supplier("duplicates", true, true)), random),
                new WindowModel(WindowModel.builder(WindowModel.supplier("memory-duplicates", false, true)), random),
                new SessionModel(Stores.persistentSessionStoreWithHeaders("sessions", SessionModel.RETENTION), random),
                new SessionModel(Stores.inMemorySessionStore("memory-sessions", SessionModel.RETENTION), random),
                new VersionedModel(
                        Stores.persistentVersionedKeyValueStore("versions", VersionedModel.HISTORY), random));
    }

    private static List<Model<?, ?>> usersModels(Random random) {
        return List.of(
                new KeyValueModel(
                        KeyValueModel.builder(Wrapped.supplier(
                                        KeyValueBytesStoreSupplier.class,
                                        Stores.persistentKeyValueStore("disk"),
                                        KeyValueStore.class,
                                        TimestampedBytesStore.class))
                                .withCachingEnabled(),
                        random),
                new KeyValueModel(
                        KeyValueModel.builder(Wrapped.supplier(
                                KeyValueBytesStoreSupplier.class,
                                Stores.inMemoryKeyValueStore("memory"),
                                KeyValueStore.class)),
                        random),
                new WindowModel(
                        WindowModel.builder(Wrapped.supplier(
                                WindowBytesStoreSupplier.class,
                                WindowModel.supplier("windows", false, false),
                                WindowStore.class)),
                        random),
                new WindowModel(
                        WindowModel.builder(Wrapped.supplier(
                                WindowBytesStoreSupplier.class,
                                WindowModel.supplier("duplicates", true, true),
                                WindowStore.class,
                                TimestampedBytesStore.class)),
                        random),
                new SessionModel(
                        Wrapped.supplier(
                                SessionBytesStoreSupplier.class,
                                Stores.inMemorySessionStore("sessions", SessionModel.RETENTION),
                                SessionStore.class),
                        random),
                new VersionedModel(
                        Wrapped.supplier(
                                VersionedBytesStoreSupplier.class,
                                Stores.persistentVersionedKeyValueStore("versions", VersionedModel.HISTORY),
                                VersionedBytesStore.class),
                        random));
    }

    private void processRecord() {
        time += random.nextInt(3_000) == 0 ? 500_000 : random.nextInt(300);
        rig.record(time);
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            Model<?, ?> model = models.get(random.nextInt(models.size()));
            model.write(time);
            if (random.nextBoolean()) {
                model.read();
            }
            model.advanceScans();
        }
    }

    private void endTransaction() {
        if (committedRows != null) {
            assertThat(committedRows()).isEqualTo(committedRows);
        }
        switch (random.nextInt(60)) {
            case 0 -> restartAfter(rig::abort);
            case 1 -> restartAfter(rig::kill);
            case 2 -> {
                rig.prepare();
                restartAfter(rig::kill);
            }
            case 3 -> {
                rig.prepare();
                rig.commitOnBroker();
                models.forEach(Model::committed);
                restartAfter(rig::kill);
            }
            case 4 -> {
                commit();
                restartAfter(rig.state::close);
            }
            case 5 -> {
                commit();
                rig.state.checkpoint();
                restartAfter(rig::kill);
            }
            case 6, 7, 8, 9 -> {
                commit();
                rig.state.checkpoint();
            }
            case 10 -> {
                rig.nowMs += 700_000;
                commit();
                // A versioned store's changelog is compacted only past its history.
                models.stream()
                        .filter(model -> !(model instanceof VersionedModel))
                        .forEach(model -> rig.log(model.builder.name()).compact());
            }
            case 11 -> models.forEach(Model::verify);
            default -> commit();
        }
    }

    private void commit() {
        rig.commit();
        models.forEach(Model::committed);
        committedRows = isolated && random.nextInt(4) == 0 ? committedRows() : null;
    }

    private List<List<String>> committedRows() {
        return models.stream().map(Model::committedRows).toList();
    }

    private void restartAfter(Runnable stop) {
        stop.run();
        if (random.nextInt(3) == 0) {
            rig.restore(random.nextInt(4));
            (random.nextBoolean() ? (Runnable) rig.state::close : (Runnable) rig::kill).run();
        }
        start();
    }

    private void start() {
        rig.start();
        committedRows = null;
        models.forEach(this::open);
        queried = Map.copyOf(rig.state.stores());
    }

    private <S extends StateStore> void open(Model<S, ?> model) {
        model.opened(rig.store(model.builder.name()));
        // A scan builds an index, which half of the runs should have to do without.
        if (random.nextBoolean()) {
            model.verify();
        }
    }

    private int query(Random own) {
        int answered = 0;
        while (!over) {
            answered += query(models.get(own.nextInt(models.size())), own) ? 1 : 0;
            LockSupport.parkNanos(2_000_000);
        }
        return answered;
    }

    @SuppressWarnings("unchecked")
    private <S extends StateStore> boolean query(Model<S, ?> model, Random own) {
        S store = (S) queried.get(model.builder.name());
        try {
            if (store != null) {
                model.query(store, own);
            }
            return store != null;
        } catch (InvalidStateStoreException closed) {
            return false;
        }
    }
}
