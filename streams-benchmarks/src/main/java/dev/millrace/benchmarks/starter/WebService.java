package dev.millrace.benchmarks.starter;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.streams.Topology;
import dev.millrace.streams.status.TaskStatus;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.NewTopic;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** A service on loopback that runs one topology, over an input topic that it creates. */
record WebService(ConfigurableApplicationContext context) {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** The arguments are the service's settings. */
    static WebService start(Topology topology, NewTopic input, String... arguments) {
        ApplicationContextInitializer<GenericApplicationContext> beans = context -> {
            context.registerBean("measured", Topology.class, () -> topology);
            context.registerBean(NewTopic.class, () -> input);
        };
        return new WebService(new SpringApplicationBuilder(Main.Service.class)
                .properties(Map.of(
                        "server.address",
                        "127.0.0.1",
                        "server.port",
                        0,
                        "spring.main.banner-mode",
                        "off",
                        "spring.kafka.admin.operation-timeout",
                        "2m"))
                .initializers(beans)
                .run(arguments));
    }

    static void await(String what, BooleanSupplier condition) {
        for (long start = System.nanoTime(); !condition.getAsBoolean(); LockSupport.parkNanos(100_000_000)) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException("Waited in vain for " + what);
            }
        }
    }

    void awaitRunning(int tasks) {
        StreamsInstances instances = context.getBean(StreamsInstances.class);
        await(
                tasks + " tasks",
                () -> instances.get("measured").status().tasks().stream()
                                .filter(task -> task.state() == TaskStatus.State.RUNNING)
                                .count()
                        == tasks);
    }

    String url(String path) {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path;
    }
}
