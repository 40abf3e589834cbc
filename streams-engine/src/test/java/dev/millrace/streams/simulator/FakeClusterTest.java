package dev.millrace.streams.simulator;

import dev.millrace.streams.KafkaClientSupplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.utils.Time;

class FakeClusterTest extends ClientContract {
    private final World world = new World(1, false);
    private final FakeCluster cluster = new FakeCluster(world);
    private final KafkaClientSupplier clients = cluster.clientsOf(new Link(world, "test"), UnaryOperator.identity());

    @Override
    KafkaClientSupplier clients() {
        return clients;
    }

    @Override
    String bootstrapServers() {
        return "";
    }

    @Override
    Time time() {
        return world;
    }

    @Override
    void clean() {
        cluster.compact();
    }
}
