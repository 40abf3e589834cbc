package dev.millrace.streams.internal.task;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.metrics.stats.Avg;
import org.apache.kafka.common.metrics.stats.CumulativeCount;
import org.apache.kafka.common.metrics.stats.Max;
import org.apache.kafka.common.metrics.stats.Rate;
import org.apache.kafka.common.metrics.stats.WindowedCount;
import org.apache.kafka.common.utils.Time;

/** The sensors that users' processors and stores add to an instance's metrics. */
public final class UserSensors implements StreamsMetrics {
    private final Metrics metrics;

    public UserSensors(Metrics metrics) {
        this.metrics = metrics;
    }

    /** Makes a registry with the configured reporters, which the caller closes. */
    public static Metrics registry(StreamsConfig config, Time time) {
        MetricConfig sampling = new MetricConfig()
                .samples(config.getInt(StreamsConfig.METRICS_NUM_SAMPLES_CONFIG))
                .timeWindow(config.getLong(StreamsConfig.METRICS_SAMPLE_WINDOW_MS_CONFIG), TimeUnit.MILLISECONDS)
                .recordLevel(
                        Sensor.RecordingLevel.forName(config.getString(StreamsConfig.METRICS_RECORDING_LEVEL_CONFIG)));
        return new Metrics(
                sampling,
                config.getConfiguredInstances(StreamsConfig.METRIC_REPORTER_CLASSES_CONFIG, MetricsReporter.class),
                time,
                new KafkaMetricsContext("kafka.streams"));
    }

    @Override
    public Map<MetricName, ? extends Metric> metrics() {
        return Collections.unmodifiableMap(metrics.metrics());
    }

    @Override
    public Sensor addLatencyRateTotalSensor(
            String scope, String entity, String operation, Sensor.RecordingLevel level, String... tags) {
        Sensor sensor = addRateTotalSensor(scope, entity, operation, level, tags);
        sensor.add(nameOf(operation + "-latency-avg", scope, entity, tags), new Avg());
        sensor.add(nameOf(operation + "-latency-max", scope, entity, tags), new Max());
        return sensor;
    }

    @Override
    public Sensor addRateTotalSensor(
            String scope, String entity, String operation, Sensor.RecordingLevel level, String... tags) {
        if (tags.length % 2 != 0) {
            throw new IllegalArgumentException("Tags are pairs of a name and a value, but there are " + tags.length);
        }
        Sensor sensor = metrics.sensor(String.join(".", Thread.currentThread().getName(), entity, operation), level);
        sensor.add(nameOf(operation + "-rate", scope, entity, tags), new Rate(new WindowedCount()));
        sensor.add(nameOf(operation + "-total", scope, entity, tags), new CumulativeCount());
        return sensor;
    }

    @Override
    public Sensor addSensor(String name, Sensor.RecordingLevel level) {
        return metrics.sensor(name, level);
    }

    @Override
    public Sensor addSensor(String name, Sensor.RecordingLevel level, Sensor... parents) {
        return metrics.sensor(name, level, parents);
    }

    @Override
    public void removeSensor(Sensor sensor) {
        metrics.removeSensor(sensor.name());
    }

    private static MetricName nameOf(String name, String scope, String entity, String... tags) {
        Map<String, String> all = new LinkedHashMap<>();
        all.put("thread-id", Thread.currentThread().getName());
        all.put(scope + "-id", entity);
        for (int i = 0; i < tags.length; i += 2) {
            all.put(tags[i], tags[i + 1]);
        }
        return new MetricName(name, "stream-" + scope + "-metrics", "", all);
    }
}
