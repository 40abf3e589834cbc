package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.streams.CloseOptions;
import dev.millrace.streams.KafkaStreams;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Timer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.util.Assert;

/**
 * Starts and stops the engines with the context. They are made once the web port is known, also if they are not to
 * start yet, so that a topology that cannot run fails start-up. Any thread may read them.
 */
final class StreamsLifecycle
        implements StreamsInstances,
                SmartLifecycle,
                SmartInitializingSingleton,
                DisposableBean,
                ApplicationListener<ContextRefreshedEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(StreamsLifecycle.class);

    /** After the web server has its port (MAX - 2048), and so stopped after requests have drained (MAX - 1024). */
    private static final int PHASE = Integer.MAX_VALUE - 1536;

    private final Topologies topologies;
    private final BootSettings boot;
    private final KafkaProperties.Streams options;
    private final Callbacks callbacks;
    private final Duration closeTimeout;

    private volatile @Nullable Map<String, KafkaStreams> engines;
    private volatile boolean beansExist;
    private volatile boolean running;

    StreamsLifecycle(Topologies topologies, BootSettings boot, Duration closeTimeout, ApplicationContext context) {
        this.closeTimeout = closeTimeout;
        this.topologies = topologies;
        this.boot = boot;
        this.options = boot.kafka().getStreams();
        this.callbacks = new Callbacks(context);
    }

    @Override
    public Map<String, KafkaStreams> all() {
        Map<String, KafkaStreams> made = engines;
        return made != null ? made : beansExist ? firstEngines() : Map.of();
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (topologies.all().isEmpty()) {
            LOG.info("There is no Topology bean, so no streams run");
        }
        beansExist = true;
    }

    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        all();
    }

    @Override
    public synchronized void start() {
        if (running) {
            return;
        }
        Assert.state(beansExist, "The topologies cannot start while beans are still being created.");
        if (!all().values().stream().allMatch(streams -> streams.state().hasNotStarted())) {
            engines = newEngines();
        }
        running = true;
        all().forEach((name, streams) -> {
            callbacks.listenTo(name, streams);
            if (options.getCleanup().isOnStartup()) {
                streams.cleanUp();
            }
            streams.start();
        });
    }

    @Override
    public synchronized void stop() {
        if (running) {
            running = false;
            close(all());
            if (options.getCleanup().isOnShutdown()) {
                all().values().stream()
                        .filter(streams -> streams.state().hasCompletedShutdown())
                        .forEach(KafkaStreams::cleanUp);
            }
        }
    }

    /** Engines that never started still hold their state directories. */
    @Override
    public void destroy() {
        beansExist = false;
        all().values().stream()
                .filter(streams -> !streams.state().hasStartedOrFinishedShuttingDown())
                .forEach(streams -> streams.close(closeTimeout));
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public boolean isAutoStartup() {
        return options.isAutoStartup();
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    /** The engines for which readiness waits. */
    Collection<KafkaStreams> gating() {
        return !running
                ? List.of()
                : topologies.all().stream()
                        .filter(topology -> topology.options().gatesReadiness())
                        .map(topology -> get(topology.name()))
                        .toList();
    }

    private synchronized Map<String, KafkaStreams> firstEngines() {
        Map<String, KafkaStreams> made = engines;
        if (made == null) {
            made = newEngines();
            engines = made;
        }
        return made;
    }

    private Map<String, KafkaStreams> newEngines() {
        Map<String, KafkaStreams> created = new LinkedHashMap<>();
        try {
            for (ConfiguredTopology topology : topologies.all()) {
                created.put(topology.name(), callbacks.newEngine(topology));
            }
        } catch (RuntimeException e) {
            close(created);
            throw e;
        }
        return Collections.unmodifiableMap(created);
    }

    /** Asks all to close before it waits for any, so that they share one deadline. */
    private void close(Map<String, KafkaStreams> closing) {
        closing.values()
                .forEach(streams -> streams.close(
                        CloseOptions.groupMembershipOperation(boot.onClose()).withTimeout(Duration.ZERO)));
        Timer timer = Time.SYSTEM.timer(closeTimeout);
        closing.forEach((name, streams) -> {
            timer.update();
            if (!streams.close(Duration.ofMillis(timer.remainingMs()))) {
                LOG.warn(
                        "The topology \"{}\" has not closed after {} ms, which is streams.shutdown-timeout. What it has not committed will be processed again.",
                        name,
                        closeTimeout.toMillis());
            }
        });
    }
}
