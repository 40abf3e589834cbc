package dev.millrace.verification.stores.millrace;

import static org.awaitility.Awaitility.await;

import dev.millrace.streams.CloseOptions;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StoreQueryParameters;
import dev.millrace.streams.Topology;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.query.KeyQuery;
import dev.millrace.streams.query.Position;
import dev.millrace.streams.query.PositionBound;
import dev.millrace.streams.query.Query;
import dev.millrace.streams.query.RangeQuery;
import dev.millrace.streams.query.StateQueryRequest;
import dev.millrace.streams.query.VersionedKeyQuery;
import dev.millrace.streams.query.WindowRangeQuery;
import dev.millrace.streams.state.QueryableStoreType;
import dev.millrace.streams.state.QueryableStoreTypes;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;
import dev.millrace.streams.state.ReadOnlySessionStore;
import dev.millrace.streams.state.ReadOnlyWindowStore;
import dev.millrace.verification.stores.Setup;
import dev.millrace.verification.stores.Setup.Format;
import dev.millrace.verification.stores.Setup.Kind;
import dev.millrace.verification.stores.Setup.Place;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Serdes;

/** Runs one application with a store of each kind on a broker, and writes down what both kinds of query say of them. */
public final class BrokerRun {
    public static final String INPUT = "in";
    public static final int PARTITIONS = 2;

    private static final Map<String, Setup> STORES = new TreeMap<>(Map.of(
            "plain", setup(Kind.KEY_VALUE, Place.DISK, Format.PLAIN),
            "timestamped", setup(Kind.KEY_VALUE, Place.MEMORY, Format.TIMESTAMPED),
            "headers", setup(Kind.KEY_VALUE, Place.DISK, Format.HEADERS),
            "users", setup(Kind.KEY_VALUE, Place.USERS_MEMORY, Format.TIMESTAMPED),
            "windows", setup(Kind.WINDOW, Place.DISK, Format.TIMESTAMPED),
            "window-headers", setup(Kind.WINDOW, Place.DISK, Format.HEADERS),
            "duplicates", setup(Kind.DUPLICATES, Place.DISK, Format.PLAIN),
            "sessions", setup(Kind.SESSION, Place.DISK, Format.PLAIN),
            "session-headers", setup(Kind.SESSION, Place.DISK, Format.HEADERS),
            "versions", setup(Kind.VERSIONED, Place.DISK, Format.PLAIN)));

    private final KafkaStreams streams;
    private final List<String> lines = new ArrayList<>();

    private BrokerRun(KafkaStreams streams) {
        this.streams = streams;
    }

    /** Waits until the stores are restored and so many records are processed, then asks, and leaves the group. */
    public static List<String> of(String servers, String application, Path directory, int records) {
        AtomicInteger processed = new AtomicInteger();
        Topology topology = new Topology()
                .addSource(
                        "source",
                        Serdes.String().deserializer(),
                        Serdes.String().deserializer(),
                        INPUT)
                .addProcessor("calls", () -> new Caller(processed), "source");
        STORES.forEach(
                (name, setup) -> topology.addStateStore(new Builders(name, setup, value -> {}).build(), "calls"));
        Properties settings = new Properties();
        settings.putAll(
                Map.of("application.id", application, "bootstrap.servers", servers, "state.dir", directory.toString()));
        KafkaStreams streams = new KafkaStreams(topology, settings);
        BrokerRun run = new BrokerRun(streams);
        try {
            run.askBoth("before the start", "plain");
            streams.start();
            await().atMost(Duration.ofSeconds(90))
                    .until(() -> streams.state() == KafkaStreams.State.RUNNING && processed.get() == records);
            run.askBoth("an unknown store", "unknown");
            STORES.keySet().forEach(run::askViews);
            STORES.forEach(run::askQueries);
        } finally {
            streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        }
        run.askBoth("after the close", "plain");
        return run.lines;
    }

    private void askBoth(String when, String name) {
        note(
                when,
                () -> streams.store(StoreQueryParameters.fromNameAndType(name, QueryableStoreTypes.keyValueStore()))
                        .all());
        note(when, () -> streams.query(StateQueryRequest.inStore(name).withQuery(KeyQuery.withKey("a"))));
    }

    private void askViews(String name) {
        for (int partition = 0; partition <= PARTITIONS; partition++) {
            int index = 0;
            for (QueryableStoreType<?> type : List.of(
                    QueryableStoreTypes.keyValueStore(),
                    QueryableStoreTypes.timestampedKeyValueStore(),
                    QueryableStoreTypes.timestampedKeyValueStoreWithHeaders(),
                    QueryableStoreTypes.windowStore(),
                    QueryableStoreTypes.timestampedWindowStore(),
                    QueryableStoreTypes.timestampedWindowStoreWithHeaders(),
                    QueryableStoreTypes.sessionStore(),
                    QueryableStoreTypes.sessionStoreWithHeaders())) {
                StoreQueryParameters<?> all = StoreQueryParameters.fromNameAndType(name, type);
                StoreQueryParameters<?> asked = partition < PARTITIONS ? all.withPartition(partition) : all;
                note(
                        "view %d of %s, partition %d".formatted(index++, name, partition),
                        () -> everythingIn(streams.store(asked)));
            }
        }
    }

    private void askQueries(String name, Setup setup) {
        Query<?> query = switch (setup.kind()) {
            case KEY_VALUE, LRU -> RangeQuery.withNoBounds();
            case WINDOW, DUPLICATES ->
                WindowRangeQuery.withWindowStartRange(Instant.EPOCH, Instant.ofEpochSecond(9_999));
            case SESSION -> WindowRangeQuery.withKey("a");
            case VERSIONED -> VersionedKeyQuery.withKey("a");
        };
        StateQueryRequest<?> request = StateQueryRequest.inStore(name).withQuery(query);
        PositionBound ahead = PositionBound.at(Position.emptyPosition().withComponent(INPUT, 1, 9_999));
        for (StateQueryRequest<?> variant : List.of(
                request, request.withPartitions(Set.of(1, 7)).requireActive(), request.withPositionBound(ahead))) {
            new TreeMap<>(streams.query(variant).getPartitionResults())
                    .forEach((partition, result) ->
                            note("query of %s, partition %d".formatted(name, partition), () -> result));
        }
    }

    /** Partitions come in no promised order. */
    @SuppressWarnings("unchecked")
    private static List<String> everythingIn(Object view) {
        Iterator<?> rows = view instanceof ReadOnlyKeyValueStore<?, ?> values
                ? values.all()
                : view instanceof ReadOnlyWindowStore<?, ?> windows
                        ? windows.all()
                        : ((ReadOnlySessionStore<String, ?>) view).fetch("", "z");
        return Answers.rows(rows).stream().sorted().toList();
    }

    private void note(String subject, Supplier<Object> answer) {
        try {
            lines.add(subject + ": " + Answers.text(answer.get()));
        } catch (RuntimeException e) {
            lines.add(subject + " threw " + e.getClass().getSimpleName());
        }
    }

    private static Setup setup(Kind kind, Place place, Format format) {
        return new Setup(kind, place, format, format, false, 0);
    }

    private static final class Caller extends ContextualProcessor<String, String, Void, Void> {
        private final Map<String, Calls> calls = new HashMap<>();
        private final AtomicInteger processed;

        Caller(AtomicInteger processed) {
            this.processed = processed;
        }

        @Override
        public void process(Record<String, String> record) {
            STORES.forEach((name, setup) -> calls.computeIfAbsent(
                            name, absent -> new Calls(setup, context().taskId().partition()))
                    .next(context().getStateStore(name)));
            processed.incrementAndGet();
        }
    }
}
