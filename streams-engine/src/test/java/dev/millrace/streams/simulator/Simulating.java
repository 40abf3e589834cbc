package dev.millrace.streams.simulator;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.slf4j.LoggerFactory;

/** Gives runs a directory, and silences the engine unless one seed is replayed. */
abstract class Simulating {
    private static final Logger ENGINE = (Logger) LoggerFactory.getLogger("dev.millrace");

    @TempDir(factory = InMemory.class)
    Path directory;

    private Level level;

    /** Locks and empty directories are real files, and on a disk they would take a good part of a run's time. */
    static final class InMemory implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext test) throws IOException {
            Path memory = Path.of("/dev/shm");
            return Files.isWritable(memory)
                    ? Files.createTempDirectory(memory, "simulation")
                    : Files.createTempDirectory("simulation");
        }
    }

    @BeforeEach
    void silence() {
        level = ENGINE.getLevel();
        ENGINE.setLevel(Long.getLong("seed") == null ? Level.OFF : level);
    }

    @AfterEach
    void restoreLogging() {
        ENGINE.setLevel(level);
    }

    /** Runs the seed's scenario, as the caller changes it. */
    Simulation run(long seed, java.util.function.Consumer<Scenario> change) {
        Simulation simulation = new Simulation(seed, Long.getLong("seed") != null);
        change.accept(simulation.scenario);
        simulation.run(directory);
        return simulation;
    }

    /** The seeds from {@code -Dfrom}, as many as {@code -Dseeds} says or else as given; or only {@code -Dseed}. */
    static long[] seeds(int count) {
        Long only = Long.getLong("seed");
        long from = Long.getLong("from", 0);
        return only != null
                ? new long[] {only}
                : LongStream.range(from, from + Long.getLong("seeds", count)).toArray();
    }
}
