package dev.millrace.streams.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.task.Output;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The output of tasks that outlive a producer, as standbys do. It stands for the worker's publisher of the moment. */
record Outlet(Supplier<@Nullable Publisher> current) implements Output {
    @Override
    public Destination topic(String name) {
        return publisher().topic(name);
    }

    @Override
    public Destination changelog(TopicPartition partition) {
        return publisher().changelog(partition);
    }

    @Override
    public void flush() {
        publisher().flush();
    }

    @Override
    public boolean hasFailed() {
        return publisher().hasFailed();
    }

    private Publisher publisher() {
        return requireNonNull(current.get(), "No task runs without a producer.");
    }
}
