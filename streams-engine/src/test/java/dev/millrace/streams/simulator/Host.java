package dev.millrace.streams.simulator;

import dev.millrace.streams.internal.runtime.SteppedInstance;
import dev.millrace.streams.internal.state.StateResources;
import dev.millrace.streams.internal.task.CallThreads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;

/** A machine with its disk, on which one instance at a time runs. An instance that has ended is started again. */
final class Host {
    private final Simulation run;
    private final World world;
    private final String name;
    final Path directory;
    private final FakeDisk disk;
    private final Map<Path, SortedMap<Bytes, byte[]>> usersFiles = new HashMap<>();
    private int starts;

    /** Null while the host is down. */
    Incarnation process;

    Host(Simulation run, String name, Path directory) {
        this.run = run;
        this.world = run.world;
        this.name = name;
        this.directory = directory;
        this.disk = new FakeDisk(world);
    }

    void start() {
        if (process == null && !run.over) {
            process = new Incarnation();
        }
    }

    void toggle() {
        if (process == null) {
            start();
        } else {
            process.stop();
        }
    }

    private void replaceDisk(Host original) {
        if (process != null) {
            process.kill(Fault.CRASH);
        }
        disk.copy(original.disk);
        usersFiles.clear();
        original.usersFiles.forEach((file, rows) -> usersFiles.put(file, new TreeMap<>(rows)));
        Simulation.delete(directory);
        try (Stream<Path> files = Files.walk(original.directory)) {
            for (Path file : files.toList()) {
                Files.copy(file, directory.resolve(original.directory.relativize(file)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        world.after(world.between(0, 200), this::start);
    }

    /** An instance, whose threads are jobs of the world. */
    final class Incarnation extends Link {
        private final SteppedInstance instance;
        private int workers;
        private int queuedWrites;
        private int queuedCalls;
        private boolean stopping;

        private Incarnation() {
            super(run.world, Host.this.name + "#" + ++starts);
            world.trace(this, "starts");
            instance = new SteppedInstance(
                    name,
                    run.plan,
                    run.config,
                    run.cluster.clientsOf(this, producer -> run.scenario.producers.apply(producer, world)),
                    world,
                    new StateResources(
                            Objects.requireNonNullElse(run.scenario.disks, task -> disk.open(task, this)),
                            this::writeLater),
                    directory,
                    () -> new UUID(world.anyLong(), world.anyLong()),
                    () -> world.count(Event.STANDBY_PROMOTED));
            instance.makeCallsOn(Calls::new);
            later(0, this::supervise);
            IntStream.rangeClosed(1, run.scenario.threads).forEach(this::hire);
        }

        /** What a user's store has in this file. */
        SortedMap<Bytes, byte[]> rowsIn(Path file) {
            return usersFiles.computeIfAbsent(directory.relativize(file), none -> new TreeMap<>());
        }

        void copyTo(Host other) {
            if (other != Host.this) {
                other.replaceDisk(Host.this);
            }
        }

        @Override
        void at(Point point) {
            requireAlive();
            run.nemesis.visit(point, this);
            if (!point.isOnDisk()) {
                awaitThaw();
            }
            requireAlive();
        }

        @Override
        boolean suffers(Fault fault) {
            return run.nemesis.spoils(fault, this);
        }

        void stop() {
            stopping = true;
        }

        void kill(Fault how) {
            world.countIf(producers.stream().anyMatch(FakeProducer::hasWorkInFlight), Event.CRASH_WITH_WORK_IN_FLIGHT);
            world.countIf(consumers.stream().anyMatch(FakeConsumer::isRestoring), Event.CRASH_DURING_A_RESTORE);
            world.countIf(queuedCalls > 0, Event.CRASH_WITH_CALLS_UNDER_WAY);
            world.countIf(queuedWrites > 0, Event.CHECKPOINT_LOST_TO_A_CRASH);
            producers.forEach(FakeProducer::abandon);
            exit();
            disk.crash(how == Fault.POWER_LOSS);
            if (how == Fault.DISK_LOSS) {
                disk.erase();
                Simulation.delete(directory);
            }
        }

        void exit() {
            world.trace(this, "has ended");
            dead = true;
            consumers.clear();
            producers.clear();
            instance.close();
            process = null;
            world.after(world.between(0, world.oneIn(2) ? 300 : Scenario.TOMBSTONE_MS + 3_000), Host.this::start);
        }

        private void supervise() {
            later(instance.supervise(), this::supervise);
        }

        private void hire(int number) {
            workers++;
            SteppedInstance.Member worker = instance.hire(number);
            later(world.between(0, 50), () -> step(worker, number));
        }

        private void step(SteppedInstance.Member worker, int number) {
            if (stopping) {
                worker.stop();
                retire();
                return;
            }
            try {
                long waitMs = world.step(worker::step);
                // A thread may always wake late, and that spares most of the steps in which it only waits.
                later(
                        waitMs == 0 ? world.between(1, 4) : Math.max(waitMs, world.between(1, 60)),
                        () -> step(worker, number));
            } catch (RuntimeException e) {
                requireAlive();
                if (!wasInjected(e)) {
                    throw e;
                }
                world.trace(this, "loses a thread to", e.getMessage());
                worker.fail(e);
                stopping |= world.oneIn(2);
                if (!stopping) {
                    hire(number);
                }
                retire();
            }
        }

        private boolean wasInjected(Throwable failure) {
            world.countIf(failure instanceof FakeDisk.Full, Event.STOP_FOR_A_FULL_DISK);
            return failure != null
                    && (failure instanceof FakeDisk.Full
                            || failure instanceof Probe.Hiccup
                            || wasInjected(failure.getCause()));
        }

        private void retire() {
            requireAlive();
            if (--workers == 0) {
                exit();
            }
        }

        private void writeLater(Runnable write) {
            queuedWrites++;
            later(world.between(0, world.oneIn(5) ? 500 : 20), () -> {
                write.run();
                queuedWrites--;
            });
        }

        /** A task's concurrent calls are jobs too, each after a delay of its own, so they end in any order. */
        private final class Calls implements CallThreads {
            @Override
            public void start(Runnable work) {
                queuedCalls++;
                later(world.between(0, world.oneIn(20) ? 150 : 10), () -> {
                    queuedCalls--;
                    work.run();
                });
            }

            @Override
            public long nanoTime() {
                return world.nanoseconds();
            }

            @Override
            public void pause() {
                world.count(Event.WAITED_FOR_A_CONCURRENT_CALL);
                block(2);
            }

            @Override
            public void wake() {}

            @Override
            public boolean close() {
                return true;
            }
        }

        /** Runs the work as a thread of this process, unless that has died by then. */
        private void later(long ms, Runnable work) {
            world.after(ms, () -> {
                if (!dead && isFrozen()) {
                    later(frozenUntilMs - world.milliseconds(), work);
                } else if (!dead) {
                    Incarnation interrupted = run.stepping;
                    run.stepping = this;
                    try {
                        work.run();
                    } catch (Killed expected) {
                        // Its stack has unwound.
                    } catch (RuntimeException e) {
                        if (!dead) {
                            world.violate(name + " has stopped for good.", e);
                        }
                    } finally {
                        run.stepping = interrupted;
                    }
                }
            });
        }
    }
}
