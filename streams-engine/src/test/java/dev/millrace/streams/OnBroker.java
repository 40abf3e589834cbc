package dev.millrace.streams;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a {@link Cluster} with two partitions. */
@Timeout(120)
abstract class OnBroker {
    @TempDir
    Path directory;

    Cluster cluster;

    @BeforeEach
    void openCluster() {
        cluster = new Cluster(directory, 2);
    }

    @AfterEach
    void closeCluster() {
        cluster.close();
    }
}
