package dev.millrace.streams.simulator;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.Topology;
import dev.millrace.streams.internal.tier.Disk;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Repartitioned;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.Serdes;

/** What a seed has chosen: the application, its settings, the hosts and the faults. A test may change it before the run. */
final class Scenario {
    static final String APPLICATION = "app";
    static final String REPARTITION = "app-moved-repartition";
    static final String TABLE = "table";

    /** The timeouts are short, and in the order of the defaults, since an idle worker's steps cost as much as any. */
    static final int SESSION_MS = 1_200;

    static final int TRANSACTION_MS = 2_500;
    static final int MAX_POLL_MS = 3_500;
    static final int TOMBSTONE_MS = 5_000;

    private static final Map<Map<String, Object>, StreamsConfig> CONFIGS = new ConcurrentHashMap<>();

    final Map<String, Subject> subjects = new LinkedHashMap<>();
    final Map<String, Object> settings = new TreeMap<>();
    final List<Fault> faults = new ArrayList<>();
    List<Point> points = List.of(Point.values());
    boolean exactlyOnce;
    boolean repartitions;
    boolean inOrder;
    boolean heavy;

    /** The concurrent mappers in a row above the subjects, where commits pass them by. */
    int callsAbove;

    /** Whether each subject's results go through one too, so that commits wait for it. */
    boolean callsBelow;

    /** Whether every host loses power before the last look at the state. */
    boolean endsInACrash;

    List<String> inputTopics = List.of("in");

    /** Null unless the input is read as a table. */
    Dsl table;

    int partitions;
    int hosts;
    int threads;
    int records;
    int recordMs;
    int troubleMs;
    int strikes;

    /** What a test puts between the engine and its producers. */
    BiFunction<Producer<byte[], byte[]>, World, Producer<byte[], byte[]>> producers = (producer, world) -> producer;

    /** Opens a task's disk in place of the fake; null for the fake. */
    Function<Path, Disk> disks;

    Scenario(World world) {
        int scale = world.oneIn(200) ? 8 : 1;
        exactlyOnce = !world.oneIn(3);
        partitions = world.between(1, 3);
        hosts = world.between(1, 3);
        threads = hosts < 3 && world.oneIn(3) ? 2 : 1;
        records = scale * world.between(20, 90);
        recordMs = world.oneIn(5) ? world.between(1, 15) : 0;
        troubleMs = scale * world.between(1_000, 6_000);
        strikes = scale * world.between(1, 8);
        endsInACrash = world.oneIn(3);
        chooseSubjects(world);
        chooseSettings(world);
        if (world.oneIn(4)) {
            callsAbove = world.between(0, 2);
            callsBelow = callsAbove == 0 || world.oneIn(3);
        }
        // Each run has only some kinds of fault, so that those meet each other often.
        while (faults.isEmpty()) {
            Arrays.stream(Fault.values())
                    .filter(fault -> world.oneIn(3) && (fault != Fault.DISK_LOSS || isLogged()))
                    .forEach(faults::add);
        }
    }

    /** Replaces the application with these subjects over one input, in order. */
    void only(Subject... chosen) {
        subjects.clear();
        Stream.of(chosen).forEach(this::add);
        repartitions = false;
        callsAbove = 0;
        callsBelow = false;
        inOrder = true;
        inputTopics = List.of("in");
        table = null;
    }

    /** Replaces the faults with so many of these. */
    void suffer(int times, Fault... chosen) {
        strikes = times;
        faults.clear();
        faults.addAll(List.of(chosen));
    }

    void add(Subject subject) {
        subjects.put("s" + subjects.size(), subject);
    }

    /** Whether the state outlives its disk, and can follow its task to another host. */
    boolean isLogged() {
        return subjects.values().stream().noneMatch(subject -> subject instanceof Probe probe && !probe.logged());
    }

    StreamsConfig config() {
        Map<String, Object> all = new HashMap<>(settings);
        all.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, exactlyOnce ? "exactly_once_v2" : "at_least_once");
        all.put(StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG, table == null ? "none" : "reuse.ktable.source.topics");
        return CONFIGS.computeIfAbsent(all, Scenario::parse);
    }

    Topology topology(Simulation run) {
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> stream = table == null
                ? builder.stream(inputTopics)
                : builder.<String, String>table(inputTopics.get(0), table.store(TABLE))
                        .toStream();
        if (repartitions) {
            stream = stream.peek((key, id) -> run.stepping.at(Point.RECORD))
                    .selectKey((key, id) -> run.feed.withId(id).key())
                    .repartition(Repartitioned.<String, String>as("moved").withStreamPartitioner(run::partitionOf));
        }
        for (int i = 0; i < callsAbove; i++) {
            stream = calling(stream, run);
        }
        KStream<String, String> taken = stream.peek((key, id) -> run.processes(id));
        subjects.forEach((name, subject) -> subject.build(builder, taken, name, run));
        Properties optimizations = new Properties();
        optimizations.putAll(config().originals());
        return builder.build(optimizations);
    }

    /** Writes a subject's results to the topic of its name. */
    void send(KStream<String, String> results, String name, Simulation run) {
        (callsBelow ? calling(results, run) : results).to(name, run.byKey());
    }

    @Override
    public String toString() {
        return "%s, %d partitions of %s%s, %d hosts of %d threads, %d records, calls: %d above and %s below, %s, %s, %s"
                .formatted(
                        exactlyOnce ? "exactly-once" : "at-least-once",
                        partitions,
                        inputTopics,
                        repartitions ? " with a repartition" : "",
                        hosts,
                        threads,
                        records,
                        callsAbove,
                        callsBelow ? "some" : "none",
                        subjects,
                        faults,
                        settings);
    }

    private static KStream<String, String> calling(KStream<String, String> stream, Simulation run) {
        return stream.mapValuesConcurrently(
                (key, value) -> {
                    if (run.stepping.suffers(Fault.FAILED_RECORD)) {
                        run.world.count(Event.CONCURRENT_CALL_FAILED);
                        throw new Probe.Hiccup();
                    }
                    return value;
                },
                6);
    }

    private void chooseSubjects(World world) {
        int shape = world.between(1, 100);
        if (shape <= 64) {
            boolean logged = shape <= 50;
            repartitions = world.oneIn(3);
            heavy = world.oneIn(4);
            hosts = logged ? hosts : 1;
            int tickMs = world.oneIn(4) ? world.between(150, 900) : 0;
            for (int left = world.between(1, 3); left > 0; left--) {
                boolean withLog = logged || (!subjects.isEmpty() && world.oneIn(2));
                List<StoreKind> kinds = Arrays.stream(StoreKind.values())
                        .filter(kind -> withLog || kind.isOnDisk())
                        .toList();
                StoreKind kind = world.pick(kinds);
                // A tick may come while keys expire, when nothing that is committed says what it should see.
                add(new Probe(kind, withLog, left == 1 && !kind.expires() ? tickMs : 0, world.oneIn(2)));
            }
            if (world.oneIn(6)) {
                add(new Expiring(!world.oneIn(3), world.oneIn(4), world.oneIn(3)));
            }
            addSome(Dsl.Operator.IN_ANY_ORDER, world.oneIn(5) ? 1 : 0, world);
        } else if (shape <= 82) {
            repartitions = world.oneIn(2);
            inputTopics = world.oneIn(2) ? inputTopics : List.of("in", "more");
            addSome(Dsl.Operator.IN_ANY_ORDER, world.between(1, 2), world);
        } else if (shape <= 95) {
            inOrder = true;
            addSome(Dsl.Operator.FINAL, world.between(1, 2), world);
        } else {
            inOrder = true;
            table = new Dsl(Dsl.Operator.SOURCE_TABLE, false, world.oneIn(4));
            add(table);
        }
    }

    private void addSome(List<Dsl.Operator> operators, int count, World world) {
        for (int i = 0; i < count; i++) {
            add(new Dsl(world.pick(operators), !world.oneIn(3), world.oneIn(4)));
        }
    }

    private void chooseSettings(World world) {
        settings.put(StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG, world.pick(List.of(1, 8_000, 30_000, 64 << 20)));
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, world.pick(List.of(3, 2_000)));
        settings.put(StreamsConfig.ERRORS_POLICY_CONFIG, world.pick(List.of("stop", "retry")));
        if (world.oneIn(2)) {
            settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, world.pick(List.of(20, 700)));
        }
        // With so little state, a task warms up only if no lag is acceptable.
        if (hosts > 1 && world.oneIn(2)) {
            settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, world.between(0, 1));
            settings.put(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, world.pick(List.of(0, 10_000)));
            settings.put(StreamsConfig.STATE_CLEANUP_DELAY_MS_CONFIG, world.pick(List.of(1_000, 600_000)));
        }
        if (world.oneIn(6)) {
            settings.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
        }
    }

    private static StreamsConfig parse(Map<String, Object> chosen) {
        Map<String, Object> all = new HashMap<>(chosen);
        all.put(StreamsConfig.APPLICATION_ID_CONFIG, APPLICATION);
        all.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, "localhost:9092");
        all.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        all.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        all.put(StreamsConfig.REPARTITION_PURGE_INTERVAL_MS_CONFIG, 1_000);
        all.put(StreamsConfig.topicPrefix(TopicConfig.DELETE_RETENTION_MS_CONFIG), TOMBSTONE_MS);
        all.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, SESSION_MS);
        all.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 100);
        all.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, MAX_POLL_MS);
        all.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, TRANSACTION_MS);
        all.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 1_000);
        all.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 3_000);
        return new StreamsConfig(all);
    }
}
