package dev.millrace.streams.internal.runtime;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.metrics.stats.Avg;
import org.apache.kafka.common.metrics.stats.Max;
import org.apache.kafka.common.metrics.stats.Meter;

/** A set of metrics with the same group and tags, which leave together. */
final class Meters implements AutoCloseable {
    private final Metrics metrics;
    private final String group;
    private final Map<String, String> tags;
    private final List<Runnable> removals = new ArrayList<>();

    Meters(Metrics metrics, String group, Map<String, String> tags) {
        this.metrics = metrics;
        this.group = group;
        this.tags = tags;
    }

    /** Another set, with one more tag. */
    Meters within(String otherGroup, String tag, String value) {
        Map<String, String> more = new LinkedHashMap<>(tags);
        more.put(tag, value);
        return new Meters(metrics, otherGroup, more);
    }

    void gauge(String name, Supplier<?> value) {
        MetricName full = nameOf(name);
        Gauge<Object> gauge = (config, now) -> value.get();
        metrics.addMetric(full, gauge);
        removals.add(() -> metrics.removeMetric(full));
    }

    /** Sums what is recorded, as {@code -rate} and {@code -total}. */
    Sensor counter(String name) {
        Sensor sensor = sensor(name);
        sensor.add(new Meter(nameOf(name + "-rate"), nameOf(name + "-total")));
        return sensor;
    }

    /** As {@link #counter}, for a caller that knows the running total. It may start again from zero. */
    LongConsumer total(String name) {
        Sensor sensor = counter(name);
        long[] last = {0};
        return total -> {
            if (total != last[0]) {
                sensor.record((double) (total > last[0] ? total - last[0] : total));
                last[0] = total;
            }
        };
    }

    /** Gives {@code -avg} and {@code -max} of what is recorded. */
    Sensor spread(String name) {
        Sensor sensor = sensor(name);
        sensor.add(nameOf(name + "-avg"), new Avg());
        sensor.add(nameOf(name + "-max"), new Max());
        return sensor;
    }

    @Override
    public void close() {
        removals.forEach(Runnable::run);
        removals.clear();
    }

    private Sensor sensor(String name) {
        String id = group + tags + name;
        removals.add(() -> metrics.removeSensor(id));
        return metrics.sensor(id);
    }

    private MetricName nameOf(String name) {
        return new MetricName(name, group, "", tags);
    }
}
