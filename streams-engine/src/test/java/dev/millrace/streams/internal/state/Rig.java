package dev.millrace.streams.internal.state;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.state.StoreBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Utils;

/** Plays the task, the worker and the broker to one task's stores, which run on real RocksDB. */
final class Rig implements StateHost, AutoCloseable {
    static final TopicPartition INPUT = new TopicPartition("input", 0);

    final Map<String, Log> logs = new HashMap<>();
    final WorkerState worker;
    List<StoreBuilder<?>> builders;
    TaskState state;
    long nowMs = 1_000_000;

    /** How many changelog records the last opening replayed. */
    int replayed;

    long committedInput;

    /** The store, if any, that is restored from the input. Its log then stands for that topic. */
    String mirrored;

    /** How often the stores have waited for sends, which they do once for each spill. */
    int spills;

    /** Whether the logs only count their records, for state that does not fit the heap. */
    boolean forgetful;

    private final Map<TopicPartition, Long> forgotten = new HashMap<>();
    private final StreamsConfig config;
    private final Path root;
    private final InFlight inFlight = new InFlight();
    private Path directory;
    private final Map<String, Mark> marks = new HashMap<>();
    private final Map<String, Long> committedMarks = new HashMap<>();
    private int crashes;
    private long nextInput;

    Rig(Path root, long heapBytes, StoreBuilder<?>... builders) {
        this(root, Map.of(StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG, heapBytes), builders);
    }

    Rig(Path root, Map<String, Object> more, StoreBuilder<?>... builders) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, "app");
        settings.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, "unused:0");
        this.config = new StreamsConfig(settings);
        this.root = root;
        this.directory = root.resolve("0");
        this.builders = List.of(builders);
        this.worker = new WorkerState(config);
    }

    /** Opens, restores and starts. */
    Rig start() {
        restore(Integer.MAX_VALUE);
        state.start(Map.of(INPUT, committedInput));
        return this;
    }

    /** Opens the stores and replays at most so many batches, of each changelog in turn. */
    void restore(int batches) {
        state = worker.open(builders.stream().map(this::specOf).toList(), this);
        nextInput = committedInput;
        marks.clear();
        committedMarks.forEach((name, value) -> mark(name).value = value);
        replayed = 0;
        Map<Changelog, Long> positions = new TreeMap<>(java.util.Comparator.comparing(Changelog::storeName));
        state.changelogs().forEach(changelog -> positions.put(changelog, changelog.resumeFrom(boundsOf(changelog))));
        for (int left = batches; left > 0; left--) {
            positions
                    .entrySet()
                    .removeIf(at -> at.getValue() >= boundsOf(at.getKey()).end());
            if (positions.isEmpty()) {
                return;
            }
            positions.replaceAll(this::replayBatch);
        }
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <S extends StateStore> S store(String name) {
        return (S) state.stores().get(name);
    }

    Log log(String store) {
        return logs.computeIfAbsent("app-" + store + "-changelog", topic -> new Log());
    }

    /** Takes the next input record in hand. */
    void record(long timestamp) {
        inFlight.set(INPUT, nextInput++, timestamp, InFlight.NO_HEADERS);
    }

    void commit() {
        prepare();
        state.committed(commitOnBroker());
        worker.maintain(nowMs);
    }

    /** Does all of a commit that comes before the broker's decision. */
    void prepare() {
        state.emit();
        state.log();
        state.prepare(Map.of(INPUT, nextInput));
    }

    Map<TopicPartition, Long> commitOnBroker() {
        Map<TopicPartition, Long> ends = new HashMap<>(forgotten);
        forgotten.clear();
        logs.forEach((topic, log) -> {
            if (!log.open.isEmpty()) {
                ends.put(new TopicPartition(topic, 0), log.end);
            }
            log.endTransaction(true);
        });
        committedInput = nextInput;
        marks.forEach((name, mark) -> committedMarks.put(name, mark.value));
        return ends;
    }

    void abort() {
        logs.values().forEach(log -> log.endTransaction(false));
        state.abandon();
    }

    /** Leaves the files as a killed process would: whatever RocksDB holds in memory is lost. */
    void kill() {
        Path copy = root.resolve(Integer.toString(++crashes));
        while (!copiedAtOneMoment(copy)) {
            delete(copy);
        }
        abort();
        delete(directory);
        directory = copy;
    }

    static void delete(Path path) {
        try {
            Utils.delete(path.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (state != null) {
            state.abandon();
        }
        worker.close();
    }

    @Override
    public TaskId taskId() {
        return new TaskId(0, 0);
    }

    @Override
    public StreamsConfig config() {
        return config;
    }

    @Override
    public StreamsMetrics metrics() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public InFlight inFlight() {
        return inFlight;
    }

    @Override
    public long nowMs() {
        return nowMs;
    }

    @Override
    public void dropped(DropReason reason) {}

    @Override
    public Mark mark(String name) {
        return marks.computeIfAbsent(name, absent -> new Mark());
    }

    @Override
    public void awaitSends() {
        spills++;
    }

    @Override
    public void log(TopicPartition changelog, byte[] key, byte[] value, long timestamp, Headers headers) {
        Log log = logs.computeIfAbsent(changelog.topic(), topic -> new Log());
        if (forgetful) {
            log.end++;
            forgotten.put(changelog, log.end);
        } else {
            log.append(key, value, timestamp, headers);
        }
    }

    private Changelog.Bounds boundsOf(Changelog changelog) {
        Log log = logOf(changelog);
        return new Changelog.Bounds(log.id, log.start, changelog.isInput() ? committedInput : log.end, 86_400_000);
    }

    private Log logOf(Changelog changelog) {
        return log(changelog.storeName());
    }

    private long replayBatch(Changelog changelog, long from) {
        Log log = logOf(changelog);
        long to = Math.min(log.end, from + 100);
        List<ConsumerRecord<byte[], byte[]>> batch = log.between(from, to);
        changelog.restore(batch, to);
        replayed += batch.size();
        return to;
    }

    private StoreSpec specOf(StoreBuilder<?> builder) {
        StoreDefinition<?> definition = StoreDefinition.of(builder);
        StoreSpec spec = StoreSpec.of(
                definition, codec(definition.keySerde(), true), codec(definition.valueSerde(), false), config);
        return spec.name().equals(mirrored) ? spec.restoredFrom(INPUT.topic()) : spec;
    }

    @SuppressWarnings("unchecked")
    private static Codec<Object> codec(Serde<?> serde, boolean isKey) {
        return Codec.of(
                (Serde<Object>) (serde == null ? Hex.SERDE : serde),
                new Codec.Usage("a store", isKey, Origin.ofCaller(), "Give it a serde."));
    }

    /** Background threads go on writing, so a copy counts only if nothing changed while it was made. */
    private boolean copiedAtOneMoment(Path copy) {
        try {
            Map<Path, Long> before = sizes();
            for (Path file : before.keySet()) {
                Path target = copy.resolve(directory.relativize(file));
                Files.createDirectories(target.getParent());
                Files.copy(file, target);
            }
            return before.equals(sizes());
        } catch (NoSuchFileException | UncheckedIOException changed) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<Path, Long> sizes() throws IOException {
        Map<Path, Long> sizes = new HashMap<>();
        try (Stream<Path> files = Files.walk(Files.createDirectories(directory))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                sizes.put(file, Files.size(file));
            }
        }
        return sizes;
    }
}
