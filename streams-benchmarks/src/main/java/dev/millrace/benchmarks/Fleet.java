package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Bench.Application;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.utils.Utils;

/** The instances of one counting application under {@link Traffic}, each a JVM with a state directory of its own. */
final class Fleet implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final long STEADY_MS = 5_000;

    final Traffic traffic;

    private final Bench bench;
    private final Contender contender;
    private final Application application;
    private final Map<String, String> settings;
    private final Map<String, Jvm> running = new HashMap<>();

    Fleet(Bench bench, Contender contender, int keys, Map<String, String> more) {
        this.bench = bench;
        this.contender = contender;
        application = bench.application("fleet", contender, Row.EXACTLY_ONCE);
        settings = new HashMap<>(more);
        settings.putAll(application.settings());
        bench.cluster().create(input());
        traffic = new Traffic(bench.cluster(), input(), application.output(), keys);
    }

    /** Starts the instances, lets them share the tasks, gives them every key, and lets them run steadily for a while. */
    void establish(String... names) {
        List.of(names).forEach(this::start);
        await("the instances to share the tasks", this::isBalanced);
        traffic.fill();
        awaitOutput();
        Utils.sleep(STEADY_MS);
        traffic.forgetPauses();
    }

    /** Starts an instance, on the state directory that this name had before. */
    void start(String name) {
        Map<String, String> own = new HashMap<>(settings);
        own.merge("state.dir", "/" + name, String::concat);
        List<String> arguments = new ArrayList<>(List.of(input(), application.output()));
        own.forEach((key, value) -> arguments.add(key + "=" + value));
        String label = application.id() + "-" + name;
        List<String> flags = bench.options().jvmFlags.stream()
                .map(flag -> flag.replace("{name}", label))
                .toList();
        String mainClass = contender.mainClass().replace(".Main", ".Counter");
        running.put(name, bench.scratch().start(label, flags, mainClass, arguments));
    }

    void kill(String name) {
        instance(name).kill();
        running.remove(name);
    }

    /** Calls the instance's {@code close()}, and waits for it. */
    void stop(String name) {
        ask(name, "close");
        kill(name);
    }

    /** How many changelog records the instance has replayed. */
    long restored(String name) {
        return ask(name, "restored");
    }

    /** Whether each instance takes records from its share of the partitions. */
    boolean isBalanced() {
        return running.keySet().stream().allMatch(name -> ask(name, "tasks") == Traffic.PARTITIONS / running.size());
    }

    /** The size of the group, as the broker has it. */
    int members() {
        return bench.cluster().members(application.id());
    }

    /** Waits until every partition's output has caught up with the input so far. */
    void awaitOutput() {
        long now = System.currentTimeMillis();
        await("output", () -> traffic.hasReached(now));
    }

    /** Ends the load, and fails unless every count is exact. */
    void requireExact() {
        traffic.endLoad();
        await("every record to be counted", traffic::isExact);
    }

    void await(String what, BooleanSupplier condition) {
        if (!within(PATIENCE, condition)) {
            throw new IllegalStateException(contender.label() + " waited in vain for " + what);
        }
    }

    boolean within(Duration limit, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            running.values().forEach(Jvm::requireAlive);
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Utils.sleep(20);
        }
        return true;
    }

    @Override
    public void close() {
        try (application;
                traffic) {
            running.values().forEach(Jvm::kill);
        }
    }

    private String input() {
        return application.id() + "-input";
    }

    private long ask(String name, String question) {
        instance(name).send(question);
        return Long.parseLong(instance(name).await(question + " "));
    }

    private Jvm instance(String name) {
        return Objects.requireNonNull(running.get(name), name);
    }
}
