package dev.millrace.benchmarks;

import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Program;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** What every measurement needs: the options, the broker, and a way to start engines and applications. */
record Bench(Options options, Cluster cluster, Scratch scratch) {
    /** Starts a JVM in which the contender waits for jobs. */
    Jvm engine(String measurement, Contender contender, String... moreFlags) {
        String name = measurement + "-" + contender.label();
        List<String> flags = Stream.concat(Stream.of(moreFlags), options.jvmFlags.stream())
                .map(flag -> flag.replace("{name}", name))
                .toList();
        return scratch.start(name, flags, contender.mainClass(), List.of());
    }

    /** Returns an application that has never run, with its output topic ready. */
    Application application(String measurement, Contender contender, Map<String, String> common) {
        String id = measurement + "-" + contender.label() + "-"
                + UUID.randomUUID().toString().substring(0, 8);
        Map<String, String> settings = contender.settings(common);
        if (contender.isMillrace()) {
            settings.putAll(options.millraceSettings);
        }
        settings.put("application.id", id);
        settings.put("bootstrap.servers", cluster.address());
        settings.put("state.dir", scratch.path(id).toString());
        Application application = new Application(this, id, settings);
        cluster.create(application.output());
        return application;
    }

    /** An application id with its topics and its state directory, which closing deletes. */
    record Application(Bench bench, String id, Map<String, String> settings) implements AutoCloseable {
        String output() {
            return id + "-output";
        }

        Job job(Program program, List<String> inputs, long records, long limitMs) {
            return new Job(program, inputs, output(), records, limitMs, settings);
        }

        @Override
        public void close() {
            bench.cluster.deleteTopicsOf(id);
            Scratch.delete(bench.scratch.path(id));
        }
    }
}
