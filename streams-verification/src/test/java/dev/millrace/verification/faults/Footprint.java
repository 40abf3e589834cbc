package dev.millrace.verification.faults;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a process holds at one moment. It needs Linux, and a heap that is all resident. */
record Footprint(Map<Resource, Long> amounts) {
    /** Each comes with the most by which it may drift, in percent. */
    enum Resource {
        HEAP_KIB(10),
        NATIVE_KIB(5),
        FILE_HANDLES(10),
        THREADS(5),
        DISK_KIB(20);

        private final int driftPercent;

        Resource(int driftPercent) {
            this.driftPercent = driftPercent;
        }
    }

    static Footprint ofThisProcess(Path state) throws IOException {
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        return of(
                heap.getUsed() >> 10,
                status("VmRSS:") - (heap.getCommitted() >> 10),
                new File("/proc/self/fd").list().length,
                status("Threads:"),
                size(state.toFile()) >> 10);
    }

    static Footprint of(long... amounts) {
        Map<Resource, Long> all = new EnumMap<>(Resource.class);
        Arrays.stream(Resource.values()).forEach(resource -> all.put(resource, amounts[all.size()]));
        return new Footprint(all);
    }

    static Footprint parse(String line) {
        return of(Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray());
    }

    /** The median of each resource over the second or the last third of a run. The first third is for warming up. */
    static Footprint medianOfThird(List<Footprint> run, int third) {
        List<Footprint> part = run.subList(run.size() * third / 3, run.size() * (third + 1) / 3);
        return of(Arrays.stream(Resource.values())
                .mapToLong(resource -> part.stream()
                        .mapToLong(sample -> sample.amounts.get(resource))
                        .sorted()
                        .toArray()[part.size() / 2])
                .toArray());
    }

    /** The resources that grew by more than their drift from the second third of the run to the last. */
    static List<Resource> growing(List<Footprint> run) {
        Map<Resource, Long> before = medianOfThird(run, 1).amounts;
        Map<Resource, Long> after = medianOfThird(run, 2).amounts;
        return Arrays.stream(Resource.values())
                .filter(resource -> after.get(resource) * 100 > before.get(resource) * (100 + resource.driftPercent))
                .toList();
    }

    String line() {
        return amounts.values().stream().map(String::valueOf).collect(Collectors.joining(" "));
    }

    private static long status(String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith(field))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    /** Unlike a walk, this does not fail on a file that a compaction has just deleted. */
    private static long size(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Arrays.stream(children).mapToLong(Footprint::size).sum();
    }
}
