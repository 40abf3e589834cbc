package dev.millrace.streams;

import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;

/** Makes the Kafka clients that an application uses, so that they can be wrapped or replaced. The engine closes them. */
public interface KafkaClientSupplier {
    /** The client that checks and creates topics. */
    default Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    /** A thread's producer. */
    Producer<byte[], byte[]> getProducer(Map<String, Object> config);

    /** A thread's consumer of input topics. */
    Consumer<byte[], byte[]> getConsumer(Map<String, Object> config);

    /** A thread's consumer of changelogs. */
    Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config);

    /** The consumer of global stores' topics. */
    Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config);
}
