package dev.millrace.spring.metrics;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.StreamsRebalancedEvent;
import dev.millrace.streams.processor.StateRestoreListener;
import dev.millrace.streams.status.StreamsStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.TopicPartition;
import org.springframework.context.event.EventListener;

/** Keeps a meter for each figure of the latest status, and removes it when its task or thread has gone. */
public final class StreamsMeters implements MeterBinder, StateRestoreListener {
    private final List<MeterRegistry> registries = new CopyOnWriteArrayList<>();
    private final Map<String, Map<Readings.Series, Published>> topologies = new HashMap<>();
    private final Map<TopicPartition, Long> restoringSinceNanos = new ConcurrentHashMap<>();

    private final StreamsInstances instances;
    private final boolean withClients;

    /** Follows these engines, and their Kafka clients if asked to. */
    public StreamsMeters(StreamsInstances instances, boolean withClients) {
        this.instances = instances;
        this.withClients = withClients;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        registries.add(registry);
    }

    /** Takes a topology's latest status. One thread at a time may call it. */
    public void update(String topology, StreamsStatus status) {
        if (registries.isEmpty()) {
            return;
        }
        Map<Readings.Series, Double> readings =
                Readings.of(topology, status, instances.get(topology).metrics().values(), withClients);
        Map<Readings.Series, Published> meters = topologies.computeIfAbsent(topology, name -> new HashMap<>());
        meters.forEach((series, meter) -> {
            if (!readings.containsKey(series)) {
                meter.byRegistry.forEach(MeterRegistry::remove);
            }
        });
        meters.keySet().retainAll(readings.keySet());
        readings.forEach((series, value) -> {
            Published meter = meters.computeIfAbsent(series, key -> new Published());
            meter.set(value, series.figure().isCounter());
            registries.forEach(
                    registry -> meter.byRegistry.computeIfAbsent(registry, in -> meter.register(series, in)));
        });
    }

    /** Times a rebalance. */
    @EventListener
    public void rebalanced(StreamsRebalancedEvent event) {
        time(
                "streams.rebalances",
                Tags.of("topology", event.topology()),
                Duration.ofMillis(event.rebalance().millis()));
    }

    @Override
    public void onRestoreStart(TopicPartition changelog, String store, long from, long to) {
        restoringSinceNanos.put(changelog, System.nanoTime());
    }

    @Override
    public void onBatchRestored(TopicPartition changelog, String store, long offset, long count) {}

    @Override
    public void onRestoreEnd(TopicPartition changelog, String store, long total) {
        Long since = restoringSinceNanos.remove(changelog);
        if (since != null) {
            time(
                    "streams.restores",
                    Tags.of("changelog", changelog.topic()),
                    Duration.ofNanos(System.nanoTime() - since));
        }
    }

    @Override
    public void onRestoreSuspended(TopicPartition changelog, String store, long total) {
        restoringSinceNanos.remove(changelog);
    }

    private void time(String name, Tags tags, Duration took) {
        registries.forEach(
                registry -> Timer.builder(name).tags(tags).register(registry).record(took));
    }

    /** One series' value, which scrapes read from any thread. */
    private static final class Published {
        final Map<MeterRegistry, Meter> byRegistry = new HashMap<>();
        private volatile double value;
        private double last;
        private double earlier;

        /** A task that is rebuilt counts from zero again, but a counter must not fall. */
        void set(double reading, boolean isCounter) {
            if (isCounter && reading < last) {
                earlier += last;
            }
            last = reading;
            value = earlier + reading;
        }

        Meter register(Readings.Series series, MeterRegistry registry) {
            Readings.Figure figure = series.figure();
            return figure.isCounter()
                    ? FunctionCounter.builder(figure.meter(), this, published -> published.value)
                            .tags(series.tags())
                            .description(figure.description())
                            .register(registry)
                    : Gauge.builder(figure.meter(), this, published -> published.value)
                            .tags(series.tags())
                            .description(figure.description())
                            .register(registry);
        }
    }
}
