package dev.millrace.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the benchmark runs on. */
final class Machine {
    private Machine() {}

    static String describe() throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Path cpus = Path.of("/proc/cpuinfo");
        List<String> lines = Files.isReadable(cpus) ? Files.readAllLines(cpus) : List.of();
        String model = lines.stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(system.getArch());
        return "%d cores (%s) and %s GiB, with %s and %s %s"
                .formatted(
                        system.getAvailableProcessors(),
                        model,
                        Report.number(system.getTotalMemorySize() / (double) (1 << 30), 0),
                        system.getName(),
                        System.getProperty("java.vm.name"),
                        System.getProperty("java.version"));
    }
}
