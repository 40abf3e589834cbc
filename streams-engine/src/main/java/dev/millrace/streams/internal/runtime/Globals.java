package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.cluster.Topics;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.InputQueue;
import dev.millrace.streams.internal.task.Output;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Surroundings;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.internal.task.UserSensors;
import dev.millrace.streams.processor.StateRestoreListener;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.TaskId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The thread that fills an instance's global stores, from every partition of their topics, and then keeps them up to
 * date. It alone writes them; workers and queries read them. They are rebuilt at each start, so they can never be stale.
 */
final class Globals extends Thread {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int TURN = 2_000;

    private final Plan plan;
    private final Shared shared;
    private final Runnable onLoaded;
    private final java.util.function.Consumer<Throwable> onFailure;
    private final List<Task> tasks = new ArrayList<>();
    private final CountDownLatch settled = new CountDownLatch(1);
    private volatile boolean stopped;

    Globals(
            String name,
            Plan plan,
            Shared shared,
            Runnable onLoaded,
            java.util.function.Consumer<Throwable> onFailure) {
        super(name);
        this.plan = plan;
        this.shared = shared;
        this.onLoaded = onLoaded;
        this.onFailure = onFailure;
    }

    /** Returns once the stores are loaded, or never will be. */
    void awaitLoaded() throws InterruptedException {
        settled.await();
    }

    void requestStop() {
        stopped = true;
        settled.countDown();
    }

    @Override
    public void run() {
        plan.globals()
                .forEach(global ->
                        global.stores().forEach(store -> shared.stores().expect(store.name(), LocalStores.GLOBAL)));
        try (WorkerState state = new WorkerState(shared.config(), shared.resources());
                Consumer<byte[], byte[]> consumer = shared.clients()
                        .getGlobalConsumer(shared.config().getGlobalConsumerConfigs(getName() + "-consumer"))) {
            try {
                follow(consumer, state);
            } finally {
                tasks.forEach(Task::abandon);
            }
        } catch (OffsetOutOfRangeException e) {
            onFailure.accept(new StreamsException(
                    "Records of %s were deleted before a global store had read them. Restart to rebuild it."
                            .formatted(e.partitions()),
                    e));
        } catch (RuntimeException | Error e) {
            onFailure.accept(e);
        } finally {
            settled.countDown();
        }
    }

    private void follow(Consumer<byte[], byte[]> consumer, WorkerState state) {
        Intake intake = new Intake(consumer);
        Map<TopicPartition, Long> ends = null;
        while (!stopped && ends == null) {
            ends = open(consumer, intake, state);
        }
        for (int work = 1; !stopped && ends != null; ) {
            intake.distribute(consumer.poll(work > 0 ? Duration.ZERO : POLL));
            work = tasks.stream().mapToInt(this::advance).sum();
            intake.regulate();
            state.maintain(shared.time().milliseconds());
            if (settled.getCount() > 0 && hasReached(ends)) {
                offer();
            }
        }
    }

    /** Gives the offsets to load up to; null if the cluster is not ready. */
    private @Nullable Map<TopicPartition, Long> open(
            Consumer<byte[], byte[]> consumer, Intake intake, WorkerState state) {
        Topics topics = shared.supervisor().topics();
        if (topics == null) {
            Utils.sleep(20);
            return null;
        }
        Set<TopicPartition> partitions = plan.globals().stream()
                .flatMap(global -> global.sources().stream())
                .flatMap(source -> source.topics().stream())
                .flatMap(topic -> IntStream.range(0, topics.layout().partitionsOf(topic))
                        .mapToObj(partition -> new TopicPartition(topic, partition)))
                .collect(Collectors.toSet());
        Map<TopicPartition, Long> firsts;
        Map<TopicPartition, Long> ends;
        try {
            firsts = Brokers.await(shared.brokers().offsets(partitions, OffsetSpec.earliest()));
            ends = Brokers.await(shared.brokers().offsets(partitions, OffsetSpec.latest()));
        } catch (RetriableException outage) {
            return null;
        }
        consumer.assign(partitions);
        Surroundings surroundings =
                new Surroundings(shared.config(), new UserSensors(shared.registry()), state, new NoOutput(), Map.of());
        for (Subtopology global : plan.globals()) {
            Map<TopicPartition, Start> starts = new HashMap<>();
            firsts.forEach((partition, first) -> starts.compute(
                    partition,
                    (key, none) -> global.sourceOf(key.topic()) == null
                            ? null
                            : new Start(new OffsetAndMetadata(first), false)));
            TaskId id = new TaskId(global.id(), 0);
            Task task = new Task(
                    id,
                    global,
                    shared.directory().emptied(id),
                    surroundings,
                    shared.time().milliseconds());
            tasks.add(task);
            task.start(starts);
            intake.open(task, starts);
            tell(
                    task,
                    (listener, store, input) -> listener.onRestoreStart(
                            input.partition(), store, input.nextOffset(), ends.getOrDefault(input.partition(), 0L)));
        }
        return ends;
    }

    private int advance(Task task) {
        task.setTime(shared.time().milliseconds());
        int done = task.process(TURN);
        if (task.punctuate() || done > 0) {
            task.emit();
            task.committed(Map.of());
        }
        return done;
    }

    private boolean hasReached(Map<TopicPartition, Long> ends) {
        return tasks.stream()
                .flatMap(task -> task.inputs().stream())
                .allMatch(input -> input.nextOffset() >= ends.getOrDefault(input.partition(), 0L));
    }

    private void offer() {
        Map<String, StateStore> stores = new HashMap<>();
        for (Task task : tasks) {
            stores.putAll(task.state().stores());
            tell(task, (listener, store, input) -> listener.onRestoreEnd(input.partition(), store, input.taken()));
        }
        stores.forEach((name, store) -> shared.stores().offer(name, LocalStores.GLOBAL, store));
        shared.controls().globalStores = Map.copyOf(stores);
        onLoaded.run();
        settled.countDown();
    }

    private void tell(Task task, Progress progress) {
        StateRestoreListener listener = shared.restoreListener().get();
        if (listener != null) {
            task.state()
                    .stores()
                    .keySet()
                    .forEach(store -> task.inputs().forEach(input -> progress.tell(listener, store, input)));
        }
    }

    private interface Progress {
        void tell(StateRestoreListener listener, String store, InputQueue input);
    }

    /** A global store has no sink and no changelog. Every instance reads its topic, so none sends dead letters for it. */
    private static final class NoOutput implements Output, Output.Destination {
        @Override
        public Destination topic(String name) {
            return this;
        }

        @Override
        public Destination changelog(TopicPartition partition) {
            return this;
        }

        @Override
        public void flush() {
            // Nothing is under way.
        }

        @Override
        public boolean hasFailed() {
            return false;
        }

        @Override
        public int partitionCount() {
            return 1;
        }

        @Override
        public void send(
                @Nullable Integer partition,
                byte @Nullable [] key,
                byte @Nullable [] value,
                long timestamp,
                Headers headers,
                Output.@Nullable Refusal refusal) {
            // The handler has logged the record's place.
        }
    }
}
