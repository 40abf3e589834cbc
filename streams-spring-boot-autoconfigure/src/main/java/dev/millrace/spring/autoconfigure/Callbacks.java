package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.StreamsStateChangedEvent;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.KafkaStreams.StateListener;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler;
import dev.millrace.streams.processor.StandbyUpdateListener;
import dev.millrace.streams.processor.StateRestoreListener;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;

/** Makes engines that report to the context, and to its beans of the engine's callback types. */
final class Callbacks {
    private final ApplicationContext context;

    Callbacks(ApplicationContext context) {
        this.context = context;
    }

    KafkaStreams newEngine(ConfiguredTopology configured) {
        KafkaClientSupplier clients =
                context.getBeanProvider(KafkaClientSupplier.class).getIfAvailable();
        StreamsUncaughtExceptionHandler handler =
                context.getBeanProvider(StreamsUncaughtExceptionHandler.class).getIfAvailable();
        StandbyUpdateListener standbys =
                context.getBeanProvider(StandbyUpdateListener.class).getIfAvailable();
        Restores restores = new Restores(all(StateRestoreListener.class));
        KafkaStreams streams = configured.open((topology, settings) -> {
            requirePorts(settings.get(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG));
            WebAddress.of(
                            context.getEnvironment(),
                            configured.options().queries().host())
                    .ifPresent(address -> settings.putIfAbsent(StreamsConfig.APPLICATION_SERVER_CONFIG, address));
            return clients == null
                    ? new KafkaStreams(topology, settings)
                    : new KafkaStreams(topology, settings, clients);
        });
        streams.setGlobalStateRestoreListener(restores);
        if (standbys != null) {
            streams.setStandbyUpdateListener(standbys);
        }
        if (handler != null) {
            streams.setUncaughtExceptionHandler(handler);
        }
        return streams;
    }

    void listenTo(String topology, KafkaStreams streams) {
        List<StateListener> listeners = all(StateListener.class);
        streams.setStateListener((now, before) -> {
            try {
                context.publishEvent(new StreamsStateChangedEvent(topology, now, before));
            } finally {
                listeners.forEach(listener -> listener.onChange(now, before));
            }
        });
    }

    /** The clients would find this only after start-up. */
    private static void requirePorts(@Nullable Object servers) {
        String key = StreamsConfig.BOOTSTRAP_SERVERS_CONFIG;
        for (Object server :
                servers == null ? List.of() : (List<?>) ConfigDef.parseType(key, servers, ConfigDef.Type.LIST)) {
            String address = server.toString().strip();
            if (!address.isEmpty() && Utils.getPort(address) == null) {
                throw new ConfigException(key, address, "Give each server as host:port, such as broker:9092.");
            }
        }
    }

    private <T> List<T> all(Class<T> type) {
        return context.getBeanProvider(type).orderedStream().toList();
    }

    /** The engine takes one listener. */
    private record Restores(List<StateRestoreListener> listeners) implements StateRestoreListener {
        @Override
        public void onRestoreStart(TopicPartition partition, String store, long from, long to) {
            listeners.forEach(listener -> listener.onRestoreStart(partition, store, from, to));
        }

        @Override
        public void onBatchRestored(TopicPartition partition, String store, long offset, long count) {
            listeners.forEach(listener -> listener.onBatchRestored(partition, store, offset, count));
        }

        @Override
        public void onRestoreEnd(TopicPartition partition, String store, long total) {
            listeners.forEach(listener -> listener.onRestoreEnd(partition, store, total));
        }

        @Override
        public void onRestoreSuspended(TopicPartition partition, String store, long total) {
            listeners.forEach(listener -> listener.onRestoreSuspended(partition, store, total));
        }
    }
}
