package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.Transcript.show;
import static java.time.Duration.ofMillis;
import static java.time.Instant.ofEpochMilli;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.TestInputTopic;
import dev.millrace.streams.TestOutputTopic;
import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.TimeWindowedDeserializer;
import dev.millrace.streams.kstream.TimeWindowedSerializer;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.UnlimitedWindows;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.kstream.WindowedSerdes;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.processor.api.MockProcessorContext;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.query.FailureReason;
import dev.millrace.streams.query.Position;
import dev.millrace.streams.query.PositionBound;
import dev.millrace.streams.query.QueryResult;
import dev.millrace.streams.query.StateQueryResult;
import dev.millrace.streams.state.HeadersBytesStore;
import dev.millrace.streams.state.HostInfo;
import dev.millrace.streams.state.StateSerdes;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.TimestampedBytesStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.VersionedRecord;
import dev.millrace.streams.test.TestRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Calls of the API's helpers and value types, which need no input. Each gives its result, or its exception's type. */
public final class Calls {
    private static final byte[] SEVENTEEN = {'k', 0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 0, 5};

    private final Map<String, String> results = new LinkedHashMap<>();

    private Calls() {}

    public static Map<String, String> results() {
        Calls calls = new Calls();
        calls.windows();
        calls.serdes();
        calls.queries();
        calls.stores();
        calls.settings();
        calls.mock();
        calls.testTopics();
        return calls.results;
    }

    private void windows() {
        call(
                "hopping windows",
                () -> new TreeMap<>(TimeWindows.ofSizeWithNoGrace(ofMillis(10))
                                .advanceBy(ofMillis(4))
                                .windowsFor(9))
                        .values().stream()
                                .map(window -> window.startTime() + "-" + window.endTime())
                                .toList());
        call(
                "unlimited windows",
                () -> all(
                        UnlimitedWindows.of().startOn(ofEpochMilli(5)).windowsFor(4),
                        UnlimitedWindows.of().windowsFor(4).keySet(),
                        UnlimitedWindows.of().size()));
        call(
                "join windows",
                () -> JoinWindows.ofTimeDifferenceWithNoGrace(ofMillis(1)).windowsFor(0));
        call("empty time windows", () -> TimeWindows.ofSizeWithNoGrace(ofMillis(0)));
        call("a negative grace", () -> TimeWindows.ofSizeAndGrace(ofMillis(1), ofMillis(-1)));
        call(
                "no gap",
                () -> SessionWindows.ofInactivityGapWithNoGrace(ofMillis(0)).inactivityGap());
        call(
                "no difference",
                () -> SlidingWindows.ofTimeDifferenceWithNoGrace(ofMillis(0)).timeDifferenceMs());
        call("a null duration", () -> SlidingWindows.ofTimeDifferenceWithNoGrace(null));
        call("a negative timestamp", () -> new Record<>("k", "v", -1));
        call("task ids", () -> all(TaskId.parse("1_22"), TaskId.parse("1_22").compareTo(new TaskId(1, 3)) > 0));
        call("no task id", () -> TaskId.parse("1-2"));
    }

    private void serdes() {
        call(
                "time windows' serde",
                () -> both(WindowedSerdes.timeWindowedSerdeFrom(String.class, 10), Arrays.copyOf(SEVENTEEN, 9)));
        call(
                "a window that overflows",
                () -> both(
                        WindowedSerdes.timeWindowedSerdeFrom(String.class, Long.MAX_VALUE),
                        Arrays.copyOf(SEVENTEEN, 9)));
        call(
                "a changelog's windows",
                () -> both(
                        new WindowedSerdes.TimeWindowedSerde<>(Serdes.String(), 10).forChangelog(true),
                        Arrays.copyOf(SEVENTEEN, 13)));
        call("sessions' serde", () -> both(WindowedSerdes.sessionWindowedSerdeFrom(String.class), SEVENTEEN));
        call("a null window", () -> both(WindowedSerdes.timeWindowedSerdeFrom(String.class, 10), null));
        call("an empty window", () -> both(WindowedSerdes.timeWindowedSerdeFrom(String.class, 10), new byte[0]));
        call("an empty session", () -> both(WindowedSerdes.sessionWindowedSerdeFrom(String.class), new byte[0]));
        call(
                "a base key",
                () -> show(new TimeWindowedSerializer<>(new StringSerializer())
                        .serializeBaseKey(
                                "t",
                                new RecordHeaders(),
                                WindowedSerdes.sessionWindowedSerdeFrom(String.class)
                                        .deserializer()
                                        .deserialize("t", SEVENTEEN))));
        for (String key : List.of("windowed.inner.deserializer.class", "windowed.inner.class.serde", "none")) {
            for (Object size : List.of(10L, "10")) {
                call("a deserializer configured by " + key + " and a " + size.getClass(), () -> {
                    TimeWindowedDeserializer<String> reader = new TimeWindowedDeserializer<>();
                    reader.configure(Map.of(key, Serdes.StringSerde.class.getName(), "window.size.ms", size), true);
                    return all(reader.getWindowSize(), reader.deserialize("t", Arrays.copyOf(SEVENTEEN, 9)));
                });
            }
        }
        call("a window's size twice", () -> {
            new TimeWindowedDeserializer<>(new StringDeserializer(), 5L).configure(Map.of("window.size.ms", 5L), true);
            return "accepted";
        });
        call("no window's size", () -> {
            new TimeWindowedDeserializer<>(new StringDeserializer(), null).configure(Map.of(), true);
            return "accepted";
        });
        StateSerdes<String, Long> serdes = StateSerdes.withBuiltinTypes("t", String.class, Long.class);
        call(
                "a store's serdes",
                () -> all(
                        serdes.topic(),
                        show(serdes.rawKey("k", new RecordHeaders())),
                        serdes.valueFrom(serdes.rawValue(7L, new RecordHeaders()), new RecordHeaders())));
        call("a store's wrong serde", () -> wrong(serdes).rawValue("text", new RecordHeaders()));
    }

    private void queries() {
        Position one = Position.fromMap(Map.of("a", Map.of(0, 5L, 1, 7L)));
        call(
                "positions merged",
                () -> new TreeMap<>(one.copy()
                        .merge(Position.emptyPosition().withComponent("a", 0, 9).withComponent("a", 1, 1))
                        .getPartitionPositions("a")));
        call("a position never falls", () -> one.copy().withComponent("a", 0, 1).equals(one));
        call(
                "a position's topics",
                () -> all(
                        one.getTopics(),
                        one.getPartitionPositions("b"),
                        one.isEmpty(),
                        one.copy().merge(null).equals(one)));
        call(
                "bounds",
                () -> all(
                        PositionBound.unbounded().isUnbounded(),
                        PositionBound.at(one).isUnbounded(),
                        PositionBound.at(Position.emptyPosition()).isUnbounded()));
        call(
                "a failure's result",
                () -> QueryResult.forFailure(FailureReason.NOT_ACTIVE, "m").getResult());
        call("a result's failure", () -> QueryResult.forResult(1).getFailureReason());
        call(
                "a result below its bound",
                () -> QueryResult.notUpToBound(one, PositionBound.at(one), null).getFailureReason());
        call("no partition's result", () -> onlyOf());
        call("one partition's result", () -> onlyOf(null, 1));
        call("two partitions' results", () -> onlyOf(1, 2));
        call("only empty results", () -> onlyOf(null, null));
        for (String endpoint : List.of("host:80", "http://host:80", "[::1]:80", "host", " ")) {
            call("the endpoint " + endpoint, () -> HostInfo.buildFromEndpoint(endpoint));
        }
        call("no host", HostInfo::unavailable);
    }

    private void stores() {
        call(
                "formats",
                () -> all(
                        show(TimestampedBytesStore.convertToTimestampedFormat(new byte[] {7})),
                        show(HeadersBytesStore.convertToHeaderFormat(new byte[] {7})),
                        show(HeadersBytesStore.convertFromPlainToHeaderFormat(new byte[] {7})),
                        TimestampedBytesStore.convertToTimestampedFormat(null)));
        call(
                "null rows",
                () -> all(
                        ValueAndTimestamp.make(null, 1),
                        ValueAndTimestamp.makeAllowNullable(null, 1),
                        new VersionedRecord<>("v", 1).validTo()));
        call("a null version", () -> new VersionedRecord<>(null, 1));
        call(
                "scopes",
                () -> all(
                        Stores.persistentKeyValueStore("s").metricsScope(),
                        Stores.inMemoryKeyValueStore("s").metricsScope(),
                        Stores.lruMap("s", 1).metricsScope(),
                        Stores.persistentSessionStore("s", ofMillis(1)).metricsScope(),
                        Stores.inMemorySessionStore("s", ofMillis(1)).metricsScope(),
                        Stores.persistentWindowStore("s", ofMillis(1), ofMillis(1), false)
                                .metricsScope(),
                        Stores.inMemoryWindowStore("s", ofMillis(1), ofMillis(1), false)
                                .metricsScope(),
                        Stores.persistentVersionedKeyValueStore("s", ofMillis(1))
                                .metricsScope()));
        call("a window beyond the retention", () -> Stores.persistentWindowStore("s", ofMillis(1), ofMillis(2), false));
        call("a negative limit", () -> Stores.lruMap("s", -1));
        call(
                "a cached versioned store",
                () -> Stores.versionedKeyValueStoreBuilder(
                                Stores.persistentVersionedKeyValueStore("s", ofMillis(1)), null, null)
                        .withCachingEnabled());
    }

    private void settings() {
        call(
                "prefixes",
                () -> all(
                        StreamsConfig.consumerPrefix("k"),
                        StreamsConfig.mainConsumerPrefix("k"),
                        StreamsConfig.restoreConsumerPrefix("k"),
                        StreamsConfig.globalConsumerPrefix("k"),
                        StreamsConfig.producerPrefix("k"),
                        StreamsConfig.adminClientPrefix("k"),
                        StreamsConfig.topicPrefix("k"),
                        StreamsConfig.clientTagPrefix("k")));
        call("no default serde", () -> with("client.id", "c").defaultKeySerde());
        call(
                "default handlers",
                () -> all(
                        with("client.id", "c")
                                .defaultTimestampExtractor()
                                .getClass()
                                .getSimpleName(),
                        with("client.id", "c")
                                .deserializationExceptionHandler()
                                .getClass()
                                .getSimpleName(),
                        with("client.id", "c")
                                .processingExceptionHandler()
                                .getClass()
                                .getSimpleName(),
                        with("client.id", "c")
                                .productionExceptionHandler()
                                .getClass()
                                .getSimpleName()));
        call("a serde that is no class", () -> with("default.key.serde", "com.acme.None"));
        call("tags", () -> with("client.tag.zone", "z").getClientTags());
        call(
                "an admin's setting",
                () -> all(
                        with("admin.retries", 3).getAdminConfigs("c").get("retries"),
                        with("admin.retries", 3).getProducerConfigs("c").containsKey("admin.retries")));
        call(
                "a global consumer's setting",
                () -> with("global.consumer.max.poll.records", 3)
                        .getGlobalConsumerConfigs("c")
                        .get("max.poll.records"));
        call(
                "a setting of the user's",
                () -> with("own", "x").getMainConsumerConfigs("g", "c", 1).get("own"));
        for (String optimization :
                List.of("all", "none", "single.store.self.join, merge.repartition.topics", "all,none", "fast")) {
            call(
                    "the optimization " + optimization,
                    () -> StreamsConfig.verifyTopologyOptimizationConfigs(optimization).stream()
                            .sorted()
                            .toList());
            call(
                    "the setting " + optimization,
                    () -> with("topology.optimization", optimization).getString("topology.optimization"));
        }
    }

    private void mock() {
        MockProcessorContext<String, String> mock = new MockProcessorContext<>();
        call("a mock's unset clock", mock::currentSystemTimeMs);
        call("a mock's unset stream time", mock::currentStreamTimeMs);
        call(
                "a mock's defaults",
                () -> all(mock.applicationId(), mock.getStateStore("none"), mock.appConfigsWithPrefix("none.")));
        call("a mock's unset directory", mock::stateDir);
        mock.setRecordMetadata("t", 1, 2);
        mock.setCurrentStreamTimeMs(3);
        mock.setCurrentSystemTimeMs(4);
        mock.schedule(
                ofEpochMilli(5),
                ofMillis(6),
                PunctuationType.WALL_CLOCK_TIME,
                now -> mock.forward(new Record<>("k", "v", now)));
        MockProcessorContext.CapturedPunctuator punctuator =
                mock.scheduledPunctuators().get(0);
        punctuator.getPunctuator().punctuate(7);
        mock.commit();
        mock.resetCommit();
        call(
                "a mock's state",
                () -> all(
                        mock.recordMetadata().map(at -> at.topic() + at.partition() + at.offset()),
                        mock.currentStreamTimeMs(),
                        mock.currentSystemTimeMs(),
                        punctuator.getStartTime(),
                        punctuator.getInterval(),
                        punctuator.getType(),
                        mock.committed(),
                        mock.forwarded("any").get(0).childName(),
                        mock.forwarded().get(0).record().timestamp()));
        call("a processor's sensors", () -> {
            StreamsMetrics metrics = mock.metrics();
            metrics.addLatencyRateTotalSensor("own", "entity", "slow", Sensor.RecordingLevel.INFO, "tag", "value");
            metrics.addRateTotalSensor("own", "entity", "quick", Sensor.RecordingLevel.INFO);
            metrics.removeSensor(metrics.addRateTotalSensor("own", "entity", "gone", Sensor.RecordingLevel.INFO));
            return metrics.metrics().keySet().stream()
                    .filter(name -> name.group().contains("own"))
                    .map(name -> name.group() + " " + name.name() + new TreeMap<>(name.tags()))
                    .sorted()
                    .toList();
        });
        call(
                "a tag without a value",
                () -> mock.metrics().addRateTotalSensor("own", "entity", "odd", Sensor.RecordingLevel.INFO, "tag"));
    }

    private void testTopics() {
        onDriver("lists and clocks", (in, out) -> {
            in.pipeValueList(List.of("a", "b"));
            in.advanceTime(ofMillis(100));
            in.pipeKeyValueList(List.of(KeyValue.pair("k", "c")));
            in.pipeValueList(List.of("d", "e"), ofEpochMilli(7), ofMillis(2));
            in.pipeRecordList(List.of(new TestRecord<>("k", "f"), new TestRecord<>("k", "g", ofEpochMilli(1))));
            in.pipeInput("h");
            return all(
                    out.getQueueSize(),
                    out.readValue(),
                    out.readKeyValue(),
                    out.readRecordsToList().stream()
                            .map(record -> record.getValue() + record.getRecordTime())
                            .toList(),
                    out.isEmpty());
        });
        onDriver("a map of the last values", (in, out) -> {
            in.pipeKeyValueList(List.of(KeyValue.pair("k", "a"), KeyValue.pair("k", null)));
            return out.readKeyValuesToMap();
        });
        onDriver("a map with a null key", (in, out) -> {
            in.pipeInput("a");
            return out.readKeyValuesToMap();
        });
        onDriver("an empty topic", (in, out) -> out.readValue());
        onDriver("a clock that goes back", (in, out) -> {
            in.advanceTime(ofMillis(-1));
            return "accepted";
        });
    }

    private void onDriver(
            String name, BiFunction<TestInputTopic<String, String>, TestOutputTopic<String, String>, Object> test) {
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream("in").to("out");
        Properties settings = new Properties();
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
        try (TopologyTestDriver driver = new TopologyTestDriver(builder.build(), settings)) {
            call(
                    name,
                    () -> test.apply(
                            driver.createInputTopic(
                                    "in",
                                    new StringSerializer(),
                                    new StringSerializer(),
                                    ofEpochMilli(1_000),
                                    ofMillis(10)),
                            driver.createOutputTopic("out", new StringDeserializer(), new StringDeserializer())));
        }
    }

    private void call(String name, Supplier<?> call) {
        try {
            results.put(name, String.valueOf(call.get()));
        } catch (RuntimeException e) {
            results.put(name, e.getClass().getSimpleName());
        }
    }

    private static List<Object> all(Object... parts) {
        return new ArrayList<>(Arrays.asList(parts));
    }

    private static String both(Serde<Windowed<String>> serde, byte[] bytes) {
        Windowed<String> key = serde.deserializer().deserialize("t", bytes);
        return key + " " + show(serde.serializer().serialize("t", key));
    }

    private static Object onlyOf(Integer... values) {
        StateQueryResult<Integer> result = new StateQueryResult<>();
        for (int i = 0; i < values.length; i++) {
            result.addResult(i, QueryResult.forResult(values[i]));
        }
        QueryResult<Integer> only = result.getOnlyPartitionResult();
        return only == null ? "none" : only.getResult();
    }

    private static StreamsConfig with(String key, Object value) {
        Map<String, Object> settings = new HashMap<>(Map.of("application.id", "app", "bootstrap.servers", "unused:1"));
        settings.put(key, value);
        return new StreamsConfig(settings);
    }

    @SuppressWarnings("unchecked")
    private static StateSerdes<String, Object> wrong(StateSerdes<String, ?> serdes) {
        return (StateSerdes<String, Object>) serdes;
    }
}
