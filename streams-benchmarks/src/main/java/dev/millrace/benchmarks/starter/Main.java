package dev.millrace.benchmarks.starter;

import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Passes;
import dev.millrace.benchmarks.pass.Progress;
import dev.millrace.benchmarks.pass.Stopwatch;
import dev.millrace.spring.StreamsInstances;
import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.Topology;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** Runs each pass in a web service with its meters on, and asks for the dashboard's data each second, as the page does. */
public final class Main {
    private final HttpClient http = HttpClient.newHttpClient();
    private @Nullable ConfigurableApplicationContext service;

    @EnableAutoConfiguration
    static class Service {}

    private Main() {}

    public static void main(String[] args) {
        Passes.serve(new Main()::start);
    }

    /** As for the other contenders, only the engine's work is timed: the service starts before it and closes after it. */
    private Runnable start(Job job, Progress progress, Stopwatch stopwatch) {
        if (service != null) {
            service.close();
        }
        ApplicationContextInitializer<GenericApplicationContext> beans = context -> {
            context.registerBean(Topology.class, () -> dev.millrace.benchmarks.millrace.Main.topology(job, progress));
            context.registerBean(
                    KafkaClientSupplier.class, () -> dev.millrace.benchmarks.millrace.Main.clients(stopwatch));
            context.registerBean(
                    StreamsUncaughtExceptionHandler.class,
                    () -> dev.millrace.benchmarks.millrace.Main.handler(progress));
        };
        Map<String, Object> properties = new HashMap<>(Map.of(
                "server.address",
                "127.0.0.1",
                "server.port",
                0,
                "spring.main.banner-mode",
                "off",
                "logging.level.root",
                "error",
                "spring.kafka.streams.auto-startup",
                false,
                "management.endpoints.web.exposure.include",
                "streamsui"));
        job.settings().forEach((key, value) -> properties.put("streams.properties." + key, value));
        service = new SpringApplicationBuilder(Service.class)
                .properties(properties)
                .initializers(beans)
                .run();

        HttpRequest status = HttpRequest.newBuilder(URI.create("http://127.0.0.1:%s/actuator/streamsui/status"
                        .formatted(service.getEnvironment().getProperty("local.server.port"))))
                .build();
        Runnable look = () -> {
            int code = http.sendAsync(status, HttpResponse.BodyHandlers.discarding())
                    .join()
                    .statusCode();
            if (code != 200) {
                progress.fail(new IllegalStateException("The dashboard answered " + code));
            }
        };
        look.run();
        // A service starts once, so no pass pays for collecting and compiling after that.
        System.gc();
        awaitIdleCompiler();
        ScheduledExecutorService viewer = Executors.newSingleThreadScheduledExecutor();
        Future<?> unused = viewer.scheduleWithFixedDelay(look, 0, 1, TimeUnit.SECONDS);
        StreamsInstances engines = service.getBean(StreamsInstances.class);
        engines.start();
        return () -> {
            engines.stop();
            viewer.shutdown();
        };
    }

    private static void awaitIdleCompiler() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long before;
        do {
            before = compiler.getTotalCompilationTime();
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
        } while (compiler.getTotalCompilationTime() - before > 50);
    }
}
