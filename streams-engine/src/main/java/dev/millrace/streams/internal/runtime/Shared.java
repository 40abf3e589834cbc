package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.state.StateResources;
import dev.millrace.streams.processor.StateRestoreListener;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/** What all workers of one instance share. Each part is safe for several threads. */
record Shared(
        StreamsConfig config,
        KafkaClientSupplier clients,
        Time time,
        StateResources resources,
        Metrics registry,
        Controls controls,
        Brokers brokers,
        Supervisor supervisor,
        StateDirectory directory,
        LocalStores stores,
        Departures departures,
        AtomicReference<@Nullable StateRestoreListener> restoreListener) {}
