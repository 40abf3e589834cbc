package dev.millrace.streams.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.streams.StreamsConfig;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The simulator finds faults that a wrapper around the producer puts into a sound engine. */
class PlantedFaultsTest extends Simulating {
    private static final int SEEDS = 20;

    /** The engine is told of a commit that is still to come, so it is the checkpoint after it that comes too early. */
    @Test
    void findsACheckpointBeforeTheCommit() {
        Function<StoreKind, java.util.function.Consumer<Scenario>> crashing = kind -> scenario -> {
            scenario.only(new Probe(kind, true, 0, true));
            scenario.exactlyOnce = true;
            scenario.hosts = 1;
            scenario.threads = 1;
            scenario.settings.put(StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG, 1);
            scenario.suffer(4, Fault.CRASH);
            scenario.points = List.of(Point.AFTER_DISK_WRITE, Point.POLL);
        };

        assertFinds(crashing.apply(StoreKind.KEY_VALUE), LateCommit::new, ".*of s0 (read|has .* in its store).*");
        assertThat(violations(crashing.apply(StoreKind.KEY_VALUE_IN_MEMORY).andThen(with(LateCommit::new))))
                .as("with no disk to write to")
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void findsASkippedChangelogRecord(boolean exactlyOnce) {
        assertFinds(calm(exactlyOnce), Skipping::new, ".*of s0 (has|lacks) .* in its changelog.*");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void findsOffsetsBeforeOutput(boolean exactlyOnce) {
        assertFinds(calm(exactlyOnce), LateOutput::new, ".*of s0 has committed .* without its output.*");
    }

    private static java.util.function.Consumer<Scenario> calm(boolean exactlyOnce) {
        return scenario -> {
            scenario.only(new Probe(StoreKind.WINDOW, true, 0, false));
            scenario.exactlyOnce = exactlyOnce;
            scenario.suffer(0, Fault.CRASH);
        };
    }

    private void assertFinds(java.util.function.Consumer<Scenario> scenario, Supplier<Plant> plant, String message) {
        assertThat(violations(scenario)).as("without the fault").isEmpty();
        assertThat(violations(scenario.andThen(with(plant))))
                .hasSizeGreaterThan(SEEDS / 2)
                .allMatch(violation -> violation.matches(message));
    }

    private List<String> violations(java.util.function.Consumer<Scenario> scenario) {
        return LongStream.range(0, SEEDS)
                .mapToObj(seed -> catchThrowable(() -> run(seed, scenario)))
                .filter(Objects::nonNull)
                .map(violation -> violation.getCause().getMessage())
                .toList();
    }

    @SuppressWarnings("unchecked")
    private static java.util.function.Consumer<Scenario> with(Supplier<Plant> plants) {
        return scenario -> scenario.producers = (producer, world) -> {
            Plant plant = plants.get();
            plant.producer = producer;
            plant.world = world;
            return (Producer<byte[], byte[]>)
                    Proxy.newProxyInstance(Producer.class.getClassLoader(), new Class<?>[] {Producer.class}, plant);
        };
    }

    private abstract static class Plant implements InvocationHandler {
        Producer<byte[], byte[]> producer;
        World world;

        /** Says whether the call is to go no further. */
        abstract boolean swallows(String method, ProducerRecord<byte[], byte[]> record, Callback callback);

        @Override
        @SuppressWarnings("unchecked")
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            boolean sends = method.getName().equals("send");
            try {
                return swallows(
                                method.getName(),
                                sends ? (ProducerRecord<byte[], byte[]>) arguments[0] : null,
                                sends ? (Callback) arguments[1] : null)
                        ? null
                        : method.invoke(producer, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }

    /** Commits a moment after it was asked to, or at the next call. */
    private static final class LateCommit extends Plant {
        private boolean owed;

        @Override
        boolean swallows(String method, ProducerRecord<byte[], byte[]> record, Callback callback) {
            settle();
            owed = method.equals("commitTransaction");
            if (owed) {
                world.after(
                        5,
                        () -> assertThat(catchThrowable(this::settle))
                                .matches(thrown -> thrown == null || thrown instanceof Link.Killed));
            }
            return owed;
        }

        private void settle() {
            if (owed) {
                owed = false;
                producer.commitTransaction();
            }
        }
    }

    /** Drops the third record with a value for a changelog. */
    private static final class Skipping extends Plant {
        private int logged;

        @Override
        boolean swallows(String method, ProducerRecord<byte[], byte[]> record, Callback callback) {
            return record != null && record.topic().endsWith("-changelog") && record.value() != null && ++logged == 3;
        }
    }

    /** Holds the output back for a second, whatever is committed meanwhile. */
    private static final class LateOutput extends Plant {
        private final List<Runnable> held = new ArrayList<>();
        private long heldMs;

        @Override
        boolean swallows(String method, ProducerRecord<byte[], byte[]> record, Callback callback) {
            if (record == null || !record.topic().equals("s0")) {
                return false;
            } else if (world.milliseconds() > heldMs + 1_000) {
                held.forEach(Runnable::run);
                held.clear();
                heldMs = world.milliseconds();
            }
            held.add(() -> {
                Future<RecordMetadata> unused = producer.send(record, callback);
            });
            return true;
        }
    }
}
