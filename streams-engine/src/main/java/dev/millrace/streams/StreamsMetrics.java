package dev.millrace.streams;

import java.util.Map;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.Sensor;

/** Lets processors and stores add sensors of their own to the application's metrics. */
public interface StreamsMetrics {
    /** Every metric registered so far. */
    Map<MetricName, ? extends Metric> metrics();

    /** Adds a sensor with an operation's average and maximum latency, rate and total. Tags are names and values in turn. */
    Sensor addLatencyRateTotalSensor(
            String scope, String entity, String operation, Sensor.RecordingLevel level, String... tags);

    /** Adds a sensor with an operation's rate and total. */
    Sensor addRateTotalSensor(
            String scope, String entity, String operation, Sensor.RecordingLevel level, String... tags);

    /** Adds a sensor with no metrics yet. */
    Sensor addSensor(String name, Sensor.RecordingLevel level);

    /** Adds a sensor whose values also reach its parents. */
    Sensor addSensor(String name, Sensor.RecordingLevel level, Sensor... parents);

    /** Removes the sensor and its metrics. */
    void removeSensor(Sensor sensor);
}
