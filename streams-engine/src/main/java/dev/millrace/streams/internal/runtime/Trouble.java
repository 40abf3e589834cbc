package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.StreamsConfig;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What keeps one thread from making progress. That thread writes it, logging a line now and then; any may read it. */
final class Trouble {
    private static final Logger LOG = LoggerFactory.getLogger(Trouble.class);
    private static final long REMINDER_MS = 30_000;

    private final boolean waitsForCluster;
    private final Time time;
    private volatile @Nullable String current;
    private long loggedMs;

    Trouble(StreamsConfig config, Time time) {
        this.waitsForCluster = config.getBoolean(StreamsConfig.WAIT_FOR_CLUSTER_CONFIG);
        this.time = time;
    }

    @Nullable
    String current() {
        return current;
    }

    void report(String problem) {
        long now = time.milliseconds();
        if (current == null || now - loggedMs >= REMINDER_MS) {
            LOG.warn("{}", problem);
            loggedMs = now;
        }
        current = problem;
    }

    /** Reports a problem that the application is set to wait out, and throws any other. */
    void waitOutOrThrow(Remedy remedy) {
        if (remedy instanceof Remedy.Stop stop) {
            throw stop.problem();
        }
        if (remedy instanceof Remedy.Wait wait) {
            report(wait.reason());
        }
        if (remedy instanceof Remedy.Mend mend) {
            if (!waitsForCluster) {
                throw mend.problem();
            }
            report(String.valueOf(mend.problem().getMessage()));
        }
    }

    void clear() {
        if (current != null) {
            LOG.info("{} can work again.", Thread.currentThread().getName());
            current = null;
        }
    }
}
