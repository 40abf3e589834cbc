package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.Transcript.show;

import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.WindowStore;
import dev.millrace.streams.test.TestRecord;
import dev.millrace.verification.differential.Event;
import dev.millrace.verification.differential.Transcript;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Writes down what a driver's topics and stores hold. */
final class Observer {
    /** Starts the name of a suppression whose changelog is not compared. */
    static final String UNSEEN = "unseen-suppress-";

    /** The stores of operators, whose types are no part of the API. Their changelogs show what they hold. */
    private static final Pattern OPAQUE = Pattern.compile("(?i).*(suppress|-Buffer|shared|subscription).*");

    /** Kafka Streams stamps these changelogs by the wall clock. */
    private static final Pattern UNTIMED = Pattern.compile("(?i).*(suppress|-Buffer).*");

    private final TopologyTestDriver driver;
    private final Transcript transcript;
    private final boolean cache;
    private final Map<String, Map<String, String>> compacted = new HashMap<>();
    private final Map<String, Long> newestVersions = new HashMap<>();

    Observer(TopologyTestDriver driver, Transcript transcript, boolean cache) {
        this.cache = cache;
        this.driver = driver;
        this.transcript = transcript;
    }

    void drainTopics() {
        for (String topic : new TreeSet<>(driver.producedTopicNames())) {
            List<TestRecord<byte[], byte[]>> records = driver.createOutputTopic(
                            topic, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                    .readRecordsToList();
            if (!topic.endsWith("-changelog")) {
                records.forEach(
                        record -> transcript.add("topic " + topic, show(record.key()) + " " + rest(record, true)));
            } else if (!records.isEmpty() && !topic.contains(UNSEEN)) {
                compact(topic, records);
            }
        }
    }

    void dumpStores() {
        new TreeMap<>(driver.getAllStateStores()).forEach((name, store) -> {
            transcript.add("store names", name);
            if (!OPAQUE.matcher(name).matches()) {
                transcript.add("store " + name, store.persistent() ? "persistent" : "in memory");
                entriesOf(store).forEach(entry -> transcript.add("store " + name, entry));
            }
        });
    }

    @SuppressWarnings("unchecked") // Every program's keys are strings.
    private List<String> entriesOf(StateStore store) {
        if (store instanceof KeyValueStore<?, ?> values) {
            return Entries.inOrder(values.all());
        }
        if (store instanceof WindowStore<?, ?> windows) {
            return showsExpired(store) ? List.of() : Entries.sorted(windows.all());
        }
        if (store instanceof SessionStore<?, ?> sessions) {
            return showsExpired(store) ? List.of() : Entries.sorted(sessions.fetch(null, null));
        }
        VersionedKeyValueStore<String, ?> versions = (VersionedKeyValueStore<String, ?>) store;
        return Event.KEYS.stream()
                .map(versions::get)
                .filter(Objects::nonNull)
                .map(row -> row.value() + " at " + row.timestamp())
                .toList();
    }

    /**
     * Notes how the records change what a restore would find. Millrace logs a key once a commit, and does not log writes
     * that change nothing: those that the store rejects, and deletes of absent keys.
     */
    private void compact(String topic, List<TestRecord<byte[], byte[]>> records) {
        StateStore store = driver.getAllStateStores()
                .get(topic.substring("app-".length(), topic.length() - "-changelog".length()));
        Map<String, String> rows = compacted.computeIfAbsent(topic, absent -> new HashMap<>());
        Map<String, TestRecord<byte[], byte[]>> last = new TreeMap<>();
        for (TestRecord<byte[], byte[]> record : records) {
            ByteBuffer key = ByteBuffer.wrap(record.key());
            if (store instanceof WindowStore<?, ?> windows) {
                int sequence = key.limit() - Integer.BYTES;
                if ((key.getInt(sequence) != 0 || !showsExpired(store))
                        && !isKept(windows, key.getLong(sequence - Long.BYTES))) {
                    rows.remove(show(record.key()));
                    continue;
                }
                if (key.getInt(sequence) != 0) {
                    if (record.value() != null) {
                        transcript.add(
                                "topic " + topic,
                                show(Arrays.copyOf(record.key(), sequence)) + " " + rest(record, true));
                    }
                    continue;
                }
            }
            if (!(store instanceof VersionedKeyValueStore<?, ?>)) {
                last.put(show(record.key()), record);
            } else if (record.timestamp()
                    >= newestVersions.merge(topic, record.timestamp(), Math::max) - Scene.SHORTEST_HISTORY_MS) {
                transcript.add("topic " + topic, show(record.key()) + " " + rest(record, true));
            }
        }
        last.forEach((key, record) -> {
            String row = rest(
                    record, record.value() != null && !UNTIMED.matcher(topic).matches());
            if (record.value() == null ? rows.remove(key) != null : !row.equals(rows.put(key, row))) {
                transcript.add("topic " + topic, key + " " + row);
            }
        });
    }

    /** Kafka Streams' cache goes on showing windows that have expired. The programs' own window stores have none. */
    private boolean showsExpired(StateStore store) {
        return cache && !store.name().equals(Processors.STORE);
    }

    private static boolean isKept(WindowStore<?, ?> store, long start) {
        return !Entries.present(store.fetchAll(start, start)).isEmpty();
    }

    private static String rest(TestRecord<byte[], byte[]> record, boolean timed) {
        return show(record.value()) + (timed ? " at " + record.timestamp() : "") + " " + show(record.headers());
    }
}
