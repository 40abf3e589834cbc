package dev.millrace.benchmarks.pass;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Notes the heap after a full collection and the state directory's size, in MiB, at even steps through the input. */
public final class Usage {
    public static final int SAMPLES = 10;

    /** With a sample's number from 1, the name of its note. */
    public static final String HEAP = "heap ";

    public static final String DISK = "disk ";

    private static final double MIB = 1 << 20;

    private final Job job;
    private final Progress progress;
    private long records;
    private int samples;

    public Usage(Job job, Progress progress) {
        this.job = job;
        this.progress = progress;
    }

    /** The one stream thread calls this for each record. */
    public void count() {
        if (++records * SAMPLES >= job.records() * (samples + 1)) {
            samples++;
            System.gc();
            progress.note(
                    HEAP + samples,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MIB);
            progress.note(DISK + samples, bytes(new File(job.setting("state.dir"))) / MIB);
        }
    }

    /** Unlike {@code Files.walk}, this takes a file that vanishes meanwhile as empty. */
    private static long bytes(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Arrays.stream(children).mapToLong(Usage::bytes).sum();
    }
}
