package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.state.StateResources;
import dev.millrace.streams.internal.task.CallThreads;
import dev.millrace.streams.processor.StandbyUpdateListener;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.Rebalance;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;

/** The simulator's one contact with the runtime: what {@link Instance} wires, with threads that the caller steps. */
public final class SteppedInstance {
    private final String name;
    private final Plan plan;
    private final Shared shared;
    private final List<WorkerThread> threads = new ArrayList<>();

    public SteppedInstance(
            String name,
            Plan plan,
            StreamsConfig config,
            KafkaClientSupplier clients,
            Time time,
            StateResources resources,
            Path directory,
            Supplier<UUID> newIds,
            Runnable onPromotion) {
        Brokers brokers = new Brokers(() -> clients.getAdmin(Map.of()));
        LocalStores stores = new LocalStores();
        this.name = name;
        this.plan = plan;
        this.shared = new Shared(
                config,
                clients,
                time,
                resources,
                new Metrics(time),
                new Controls(),
                brokers,
                new Supervisor(plan, config, time, brokers, clients, this::tasks, failure -> false),
                StateDirectory.lock(directory, newIds),
                stores,
                new Departures(stores),
                new AtomicReference<>());
        shared.controls().globalStores = Map.of();
        shared.controls().standbyListener = new StandbyUpdateListener() {
            @Override
            public void onUpdateStart(TopicPartition changelog, String store, long offset) {}

            @Override
            public void onBatchLoaded(
                    TopicPartition changelog, String store, TaskId task, long offset, long size, long end) {}

            @Override
            public void onUpdateSuspended(
                    TopicPartition changelog, String store, long offset, long end, SuspendReason reason) {
                if (reason == SuspendReason.PROMOTED) {
                    onPromotion.run();
                }
            }
        };
    }

    /** One worker's thread. */
    public final class Member implements WorkerThread.Owner {
        private final WorkerThread thread;

        private Member(int number) {
            this.thread = new WorkerThread(name + "-" + number, plan, number, shared, this);
            threads.add(thread);
        }

        /** Says how long to pause. After an exception, call {@link #fail}. */
        public long step() {
            return thread.step();
        }

        public void stop() {
            thread.requestStop(GroupMembershipOperation.DEFAULT);
            thread.finish();
            thread.end(null);
        }

        public void fail(Throwable failure) {
            thread.end(failure);
        }

        @Override
        public void phaseChanged() {}

        @Override
        public void rebalanced(Rebalance round) {}

        @Override
        public void toldToStop() {
            throw new AssertionError("No member has asked the others to stop.");
        }

        @Override
        public void ended(WorkerThread ended, Throwable failure) {
            threads.remove(ended);
        }
    }

    public void makeCallsOn(Supplier<CallThreads> callThreads) {
        shared.controls().callThreads = callThreads;
    }

    public Member hire(int number) {
        return new Member(number);
    }

    /** Steps the supervisor, and says how long to pause. */
    public long supervise() {
        return shared.supervisor().attempt();
    }

    /** Does what the operating system does when a process ends. */
    public void close() {
        shared.directory().close();
    }

    private List<TaskSnapshot> tasks() {
        return threads.stream().flatMap(thread -> thread.tasks().stream()).toList();
    }
}
