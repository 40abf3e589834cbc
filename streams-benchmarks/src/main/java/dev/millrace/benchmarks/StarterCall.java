package dev.millrace.benchmarks;

import dev.millrace.benchmarks.starter.ManyTasks;
import dev.millrace.benchmarks.starter.PipedCount;
import dev.millrace.benchmarks.starter.RoutedReads;
import dev.millrace.benchmarks.starter.Timings;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** A call of the starter's whose duration is measured, in a JVM of its own. */
enum StarterCall {
    TEST_DRIVER,
    ENDPOINT,
    ROUTED_READ;

    Measurement measurement() {
        return Measurement.of(label(), this::measure);
    }

    private String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Measures the call, and gives the report's paragraph. */
    private String measure(Bench bench) {
        return "`" + label() + "`: "
                + switch (this) {
                    case TEST_DRIVER -> testDriver(bench);
                    case ENDPOINT -> endpoint(bench);
                    case ROUTED_READ -> routedRead(bench);
                };
    }

    private String testDriver(Bench bench) {
        int each = scaled(bench, 100);
        List<List<Timings>> runs = Stream.generate(() -> Stream.of("millrace", "kafka")
                        .map(engine -> timings(start(
                                bench,
                                engine,
                                PipedCount.class,
                                engine,
                                each,
                                bench.scratch().path(label()))))
                        .toList())
                .limit(bench.options().runs)
                .toList();
        return String.format(
                Locale.ROOT,
                "%,d records through a count take %s as a JVM's first test, and %s after a warm-up.",
                each * 1_000,
                compare(runs, Timings::firstMs),
                compare(runs, Timings::p50Ms));
    }

    private String endpoint(Bench bench) {
        String id = label() + "-" + UUID.randomUUID();
        int tasks = scaled(bench, 1_000);
        Timings timings = timings(service(bench, id, "service", ManyTasks.class, tasks, scaled(bench, 500)));
        bench.cluster().deleteTopicsOf(id);
        return String.format(
                Locale.ROOT,
                "with %,d tasks the first answer takes %.0f ms. After a warm-up, %s.",
                tasks,
                timings.firstMs(),
                spread(timings));
    }

    private String routedRead(Bench bench) {
        String id = label() + "-" + UUID.randomUUID();
        try (Jvm owner = service(bench, id, "owner", RoutedReads.class, 0)) {
            owner.await(RoutedReads.READY);
            return "a key of another instance is read in "
                    + spread(timings(service(bench, id, "reader", RoutedReads.class, scaled(bench, 10_000)))) + ".";
        } finally {
            bench.cluster().deleteTopicsOf(id);
        }
    }

    private Jvm service(Bench bench, String id, String name, Class<?> main, Object... sizes) {
        Stream<Object> settings = Stream.of(
                "--spring.application.name=" + id,
                "--spring.kafka.bootstrap-servers=" + bench.cluster().address(),
                "--streams.state.dir=" + bench.scratch().path(id + name),
                "--streams.queries.secret=" + id,
                "--management.endpoints.web.exposure.include=health,streams");
        return start(
                bench,
                name,
                main,
                Stream.of(Stream.of(id + "-input"), Stream.of(sizes), settings)
                        .flatMap(part -> part)
                        .toArray());
    }

    private Jvm start(Bench bench, String part, Class<?> main, Object... arguments) {
        String name = label() + "-" + part;
        List<String> flags = Stream.concat(
                        Stream.of("-D" + Timings.WARM_UP + "=" + bench.options().warmUpSeconds),
                        bench.options().jvmFlags.stream())
                .map(flag -> flag.replace("{name}", name))
                .toList();
        return bench.scratch()
                .start(
                        name,
                        flags,
                        main.getName(),
                        Stream.of(arguments).map(String::valueOf).toList());
    }

    private static Timings timings(Jvm jvm) {
        try (jvm) {
            return JsonMapper.shared().readValue(jvm.await(Timings.ANSWER), Timings.class);
        }
    }

    private static int scaled(Bench bench, int size) {
        return (int) Math.ceil(size * bench.options().scale);
    }

    /** Of the runs, each ours and then Kafka Streams', the one with the median ratio. */
    private static String compare(List<List<Timings>> runs, ToDoubleFunction<Timings> figure) {
        double[] median = runs.stream()
                .map(run -> run.stream().mapToDouble(figure).toArray())
                .sorted(Comparator.comparingDouble(run -> run[1] / run[0]))
                .toList()
                .get((runs.size() - 1) / 2);
        return String.format(
                Locale.ROOT,
                "%,.0f ms against Kafka Streams' %,.0f ms (**%.1fx**)",
                median[0],
                median[1],
                median[1] / median[0]);
    }

    private static String spread(Timings timings) {
        return String.format(
                Locale.ROOT,
                "%.2f ms at p50, %.2f ms at p99 and %.2f ms at most",
                timings.p50Ms(),
                timings.p99Ms(),
                timings.maxMs());
    }
}
