package dev.millrace.broker;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;
import org.apache.kafka.server.common.MetadataVersion;

/** Prepares a data directory, as {@code kafka-storage format} does. */
final class Storage {
    private Storage() {}

    static boolean isFormatted(Path directory) {
        return Files.exists(directory.resolve("meta.properties"));
    }

    /** Gives a new directory a cluster id and the release's production features, transaction version 2 among them. */
    static void formatIfNew(Path directory) {
        if (isFormatted(directory)) {
            return;
        }
        String path = directory.toAbsolutePath().toString();
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                    .setSupportedFeatures(Feature.PRODUCTION_FEATURES)
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setNodeId(BrokerSettings.NODE_ID)
                    .setControllerListenerName(BrokerSettings.CONTROLLER_LISTENER)
                    .setMetadataLogDirectory(path)
                    .addDirectory(path)
                    .run();
        } catch (Exception e) {
            throw new IllegalStateException(
                    "The dev broker cannot keep its data in " + path + ": " + e.getMessage()
                            + ". Choose a directory that it can write to.",
                    e);
        }
    }
}
