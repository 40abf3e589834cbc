package dev.millrace.benchmarks.pass;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * Queries the users' counts from a thread of its own, with point reads and range scans by turns. It notes how many of
 * each it made, and the time that they took.
 */
public final class Reader {
    public static final String POINTS = "points";
    public static final String SCANS = "scans";

    /** The note of how many counts all the reads found. */
    public static final String FOUND = "found";

    /** Follows the name of a kind of read, for the time spent on it. */
    public static final String SECONDS = " seconds";

    /** How many users a scan spans. */
    public static final int RANGE = 100;

    private static final long TURN_NANOS = 5_000_000;
    private static final int PACED_POINTS = 50;
    private static final String[] KEYS = IntStream.range(0, View.ZIPF_USERS)
            .mapToObj(user -> new String(View.key(user), US_ASCII))
            .toArray(String[]::new);

    private final SplittableRandom random = new SplittableRandom(1);
    private final Counts counts;
    private final Progress progress;
    private final boolean paced;
    private volatile boolean stopped;

    /** An engine's store. Each read returns how many counts it found. */
    public interface Counts {
        /** Whether the store can be read by now. */
        boolean open();

        int get(String key);

        int range(String from, String to);
    }

    private Reader(Counts counts, Progress progress, boolean paced) {
        this.counts = counts;
        this.progress = progress;
        this.paced = paced;
    }

    /**
     * Starts to read, and returns what ends it.
     *
     * @param paced whether to make 10,000 point reads and 200 scans a second, rather than as many as it can
     */
    public static Runnable start(Counts counts, Progress progress, boolean paced) {
        Reader reader = new Reader(counts, progress, paced);
        CompletableFuture<Void> reading =
                CompletableFuture.runAsync(reader::read, work -> new Thread(work, "reader").start());
        return () -> {
            reader.stopped = true;
            reading.join();
        };
    }

    private void read() {
        while (!(progress.hasBegun() && counts.open())) {
            LockSupport.parkNanos(TURN_NANOS / 5);
        }
        long dueNanos = System.nanoTime();
        long found = 0;
        do {
            found += turn(POINTS, PACED_POINTS, () -> counts.get(KEYS[random.nextInt(KEYS.length)]));
            found += turn(SCANS, 1, () -> {
                int first = random.nextInt(KEYS.length - RANGE);
                return counts.range(KEYS[first], KEYS[first + RANGE - 1]);
            });
            if (paced) {
                dueNanos += TURN_NANOS;
                LockSupport.parkNanos(dueNanos - System.nanoTime());
            }
        } while (!stopped);
        progress.note(FOUND, (double) found);
    }

    /** Reads one batch, or if it is not paced, batches until the turn is over. */
    private long turn(String kind, int batch, IntSupplier read) {
        long start = System.nanoTime();
        long found = 0;
        int reads = 0;
        do {
            for (int i = 0; i < batch; i++) {
                found += read.getAsInt();
            }
            reads += batch;
        } while (!paced && System.nanoTime() - start < TURN_NANOS);
        progress.note(kind + SECONDS, (System.nanoTime() - start) / 1e9);
        progress.note(kind, reads);
        return found;
    }
}
