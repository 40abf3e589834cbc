package dev.millrace.benchmarks.millrace;

import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Passes;
import dev.millrace.benchmarks.pass.Program;
import dev.millrace.benchmarks.pass.Progress;
import dev.millrace.benchmarks.pass.Reader;
import dev.millrace.benchmarks.pass.Stopwatch;
import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.Topology;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The entry point of an engine's JVM. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Passes.serve(Main::start);
    }

    private static Runnable start(Job job, Progress progress, Stopwatch stopwatch) {
        Properties settings = new Properties();
        settings.putAll(job.settings());
        if (job.program() == Program.DRIVEN_COUNT) {
            return Driven.start(job, topology(job, progress), settings, stopwatch);
        }
        KafkaStreams streams = new KafkaStreams(topology(job, progress), settings, clients(stopwatch));
        streams.setUncaughtExceptionHandler(handler(progress));
        streams.start();
        boolean paced = job.program() == Program.PACED_QUERIED_COUNT;
        if (!paced && job.program() != Program.QUERIED_COUNT) {
            return streams::close;
        }
        Runnable endReads = Reader.start(new QueriedCounts(streams), progress, paced);
        return () -> {
            endReads.run();
            streams.close();
        };
    }

    public static Topology topology(Job job, Progress progress) {
        return Programs.topology(job, progress);
    }

    public static KafkaClientSupplier clients(Stopwatch stopwatch) {
        return new Clients(stopwatch);
    }

    public static StreamsUncaughtExceptionHandler handler(Progress progress) {
        return failure -> {
            progress.fail(failure);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        };
    }

    /** Kafka's own clients, as either engine makes them, with the stopwatch on those that read input. */
    private record Clients(Stopwatch stopwatch) implements KafkaClientSupplier {
        @Override
        public Admin getAdmin(Map<String, Object> config) {
            return Admin.create(config);
        }

        @Override
        public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
            return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
        }

        @Override
        public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
            return stopwatch.consumer(config);
        }

        @Override
        public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
            return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        }

        @Override
        public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
            return stopwatch.consumer(config);
        }
    }
}
