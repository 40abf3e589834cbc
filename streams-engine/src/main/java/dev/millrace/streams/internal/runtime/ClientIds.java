package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.ClientInstanceIds;
import dev.millrace.streams.internal.cluster.Brokers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The telemetry ids of some clients. A client that pushes no metrics is left out. */
record ClientIds(@Nullable Uuid admin, Map<String, Uuid> consumerInstanceIds, Map<String, Uuid> producerInstanceIds)
        implements ClientInstanceIds {
    static ClientIds of(Brokers brokers, List<WorkerThread> threads, Duration timeout) {
        ClientIds all = new ClientIds(
                idOf(() -> brokers.admin().clientInstanceId(timeout)),
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>());
        CompletableFuture<?>[] answers = threads.stream()
                .map(thread -> thread.ask(worker -> worker.addIdsTo(all, timeout)))
                .toArray(CompletableFuture<?>[]::new);
        if (Brokers.await(CompletableFuture.allOf(answers)
                .thenApply(done -> true)
                .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS))) {
            return all;
        }
        throw new TimeoutException("The threads did not give their clients' ids within " + timeout + ".");
    }

    static @Nullable Uuid idOf(Supplier<Uuid> client) {
        try {
            return client.get();
        } catch (IllegalStateException pushIsOff) {
            return null;
        }
    }

    @Override
    public Uuid adminInstanceId() {
        if (admin == null) {
            throw new IllegalStateException(
                    "The admin client pushes no metrics. Set admin.enable.metrics.push=true, on brokers that collect them.");
        }
        return admin;
    }
}
