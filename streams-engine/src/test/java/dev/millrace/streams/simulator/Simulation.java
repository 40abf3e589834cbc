package dev.millrace.streams.simulator;

import dev.millrace.streams.Plans;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.kstream.Produced;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Utils;

/** One run: input and faults for some seconds, then calm until all is committed. The seed decides everything. */
final class Simulation {
    private static final long PATIENCE_MS = 120_000;

    final World world;
    final Scenario scenario;
    final FakeCluster cluster;
    final Feed feed;
    final Nemesis nemesis;
    final List<Host> hosts = new ArrayList<>();
    final List<Probe.Sight> sights = new ArrayList<>();
    StreamsConfig config;
    Plan plan;
    Audit audit;

    /** The process whose thread is on top of the stack. */
    Host.Incarnation stepping;

    boolean over;

    /** If it is set, no records close the windows, and the run lasts until this holds. */
    BooleanSupplier silentUntil;

    private final long seed;
    private final Set<String> processed = new HashSet<>();

    Simulation(long seed, boolean tracing) {
        this.seed = seed;
        this.world = new World(seed, tracing);
        this.scenario = new Scenario(world);
        this.cluster = new FakeCluster(world);
        this.feed = new Feed(cluster, scenario);
        this.nemesis = new Nemesis(this);
    }

    /**
     * Runs in an empty directory, and leaves it so.
     *
     * @throws AssertionError that names the seed, if an invariant is broken or the work never ends
     */
    void run(Path directory) {
        try {
            setUp(directory.toRealPath());
            feed.start();
            nemesis.start();
            compact();
            world.sleep(scenario.troubleMs + 500);
            if (world.oneIn(2)) {
                drain();
            }
            nemesis.calm();
            if (scenario.endsInACrash) {
                running().forEach(process -> process.kill(Fault.POWER_LOSS));
            }
            world.pick(hosts).start();
            if (silentUntil == null) {
                feed.finish();
            }
            drain();
        } catch (AssertionError | RuntimeException | IOException e) {
            throw new AssertionError(
                    "Seed %d: %s%n%s%nReplay it with -Dseed=%d".formatted(seed, e.getMessage(), scenario, seed), e);
        } finally {
            over = true;
            running().forEach(Host.Incarnation::exit);
            hosts.forEach(host -> delete(host.directory));
        }
    }

    /** A record is about to reach the subjects. */
    void processes(String id) {
        world.countIf(id != null && !processed.add(id), Event.RECORD_PROCESSED_AGAIN);
        world.spend(scenario.recordMs);
        stepping.at(Point.RECORD);
    }

    Optional<Set<Integer>> partitionOf(String topic, String key, String value, int partitions) {
        return Optional.of(Set.of(Input.partitionOf(key, partitions)));
    }

    /** Sends a task's output to the partition of its own number. */
    Produced<String, String> byKey() {
        return Produced.with(Serdes.String(), Serdes.String(), this::partitionOf);
    }

    static void delete(Path directory) {
        try {
            Utils.delete(directory.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void setUp(Path directory) {
        world.trace(scenario);
        config = scenario.config();
        plan = Plans.of(scenario.topology(this), config);
        audit = new Audit(this);
        cluster.witness = audit;
        Stream.concat(scenario.inputTopics.stream(), scenario.subjects.keySet().stream())
                .forEach(topic -> cluster.create(topic, scenario.partitions, Map.of()));
        for (int i = 0; i < scenario.hosts; i++) {
            String name = String.valueOf((char) ('A' + i));
            Host host = new Host(this, name, directory.resolve(name));
            hosts.add(host);
            world.after(i == 0 || world.oneIn(2) ? 0 : world.between(0, scenario.troubleMs), host::start);
        }
    }

    private void compact() {
        world.after(world.between(200, 3_000), () -> {
            cluster.compact();
            compact();
        });
    }

    private void drain() {
        for (long deadline = world.milliseconds() + PATIENCE_MS;
                !audit.isDrained() || (silentUntil != null && !silentUntil.getAsBoolean());
                world.sleep(200)) {
            if (world.milliseconds() > deadline) {
                world.violate("The input or its results are still not committed, two minutes after the last fault.");
            }
        }
    }

    private List<Host.Incarnation> running() {
        return hosts.stream().map(host -> host.process).filter(Objects::nonNull).toList();
    }
}
