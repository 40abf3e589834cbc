package dev.millrace.streams.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.cluster.ChangelogBounds;
import dev.millrace.streams.internal.cluster.Layout;
import dev.millrace.streams.internal.cluster.Topics;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.InputQueue;
import dev.millrace.streams.internal.task.Output;
import dev.millrace.streams.internal.task.Rewind;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Surroundings;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.internal.task.UserSensors;
import dev.millrace.streams.processor.StateRestoreListener;
import dev.millrace.streams.processor.StateStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The thread that fills an instance's global stores, from every partition of their topics, and then keeps them up to
 * date. It alone writes them; workers and queries read them.
 */
final class Globals extends Thread {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Plan plan;
    private final Shared shared;
    private final Runnable onLoaded;
    private final java.util.function.Consumer<Throwable> onFailure;
    private final List<GlobalTask> tasks = new ArrayList<>();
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
                tasks.forEach(GlobalTask::save);
            } catch (RuntimeException e) {
                throw Remedy.concernsTheDisk(e) ? discarded(e) : e;
            } finally {
                tasks.forEach(global -> global.task.abandon());
            }
        } catch (Rewind e) {
            onFailure.accept(new StreamsException(
                    "The processor of the global store in task %s failed after it had written to it, which cannot be undone. Have it check a record before it writes."
                            .formatted(e.task())));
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

    private StreamsException discarded(RuntimeException failure) {
        tasks.forEach(GlobalTask::discard);
        return new StreamsException(
                "The files of a global store are damaged, or its disk is full. A restart rebuilds it.", failure);
    }

    private void follow(Consumer<byte[], byte[]> consumer, WorkerState state) {
        shared.directory()
                .deleteGlobalsBut(
                        plan.globals().stream().map(GlobalTask::storeOf).collect(Collectors.toSet()));
        Intake intake = new Intake(consumer);
        while (!stopped && !open(consumer, intake, state)) {
            Utils.sleep(20);
        }
        for (int work = 1; !stopped; ) {
            takeNewPartitions(consumer, intake);
            intake.distribute(consumer.poll(work > 0 ? Duration.ZERO : POLL));
            work = tasks.stream()
                    .mapToInt(global ->
                            global.advance(intake, state, shared.time().milliseconds()))
                    .sum();
            intake.regulate();
            state.maintain(shared.time().milliseconds());
            if (settled.getCount() > 0 && tasks.stream().allMatch(GlobalTask::isLoaded)) {
                offer();
            }
        }
    }

    /** False if the cluster is not ready. */
    private boolean open(Consumer<byte[], byte[]> consumer, Intake intake, WorkerState state) {
        Topics topics = shared.supervisor().topics();
        if (topics == null) {
            return false;
        }
        Set<TopicPartition> partitions = plan.globals().stream()
                .flatMap(global -> partitionsOf(global, topics))
                .collect(Collectors.toSet());
        Map<TopicPartition, Changelog.Bounds> bounds;
        try {
            bounds = Brokers.await(ChangelogBounds.of(partitions, shared.brokers(), topics));
        } catch (RetriableException outage) {
            return false;
        }
        consumer.assign(partitions);
        Surroundings surroundings =
                new Surroundings(shared.config(), new UserSensors(shared.registry()), state, new NoOutput(), Map.of());
        for (Subtopology part : plan.globals()) {
            GlobalTask global = GlobalTask.open(
                    part,
                    partitionsOf(part, topics)
                            .map(partition -> requireNonNull(bounds.get(partition)))
                            .toList(),
                    surroundings,
                    shared);
            tasks.add(global);
            intake.open(global.task, global.starts);
            tell(
                    global.task,
                    (listener, store, input) ->
                            listener.onRestoreStart(input.partition(), store, input.nextOffset(), global.endOf(input)));
        }
        return true;
    }

    private void takeNewPartitions(Consumer<byte[], byte[]> consumer, Intake intake) {
        Layout layout = requireNonNull(shared.supervisor().topics()).layout();
        for (GlobalTask global : tasks) {
            Map<TopicPartition, Start> added = global.grow(layout);
            if (!added.isEmpty()) {
                consumer.assign(tasks.stream()
                        .flatMap(each -> each.starts.keySet().stream())
                        .toList());
                intake.open(global.task, added);
            }
        }
    }

    private static Stream<TopicPartition> partitionsOf(Subtopology global, Topics topics) {
        String topic = GlobalTask.topicOf(global);
        return IntStream.range(0, topics.layout().partitionsOf(topic))
                .mapToObj(partition -> new TopicPartition(topic, partition));
    }

    private void offer() {
        Map<String, StateStore> stores = new HashMap<>();
        for (GlobalTask global : tasks) {
            stores.putAll(global.task.state().stores());
            tell(
                    global.task,
                    (listener, store, input) -> listener.onRestoreEnd(input.partition(), store, input.taken()));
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
