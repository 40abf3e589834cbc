package dev.millrace.benchmarks.starter;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.kstream.Consumed;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.serialization.Serdes;
import tools.jackson.databind.json.JsonMapper;

/** Asks {@code /actuator/streams} over HTTP, again and again, of a service that runs a great many tasks. */
public final class ManyTasks {
    private ManyTasks() {}

    /** Takes the input topic, the number of tasks and of requests, and then the service's settings. */
    public static void main(String[] args) {
        int tasks = Integer.parseInt(args[1]);
        int requests = Integer.parseInt(args[2]);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(args[0], Consumed.with(Serdes.String(), Serdes.String())).foreach((key, value) -> {});
        WebService service = WebService.start(
                builder.build(), new NewTopic(args[0], tasks, (short) 1), Arrays.copyOfRange(args, 3, args.length));
        service.awaitRunning(tasks);
        // A deployed service has had its probes, so the web layer is set up before anyone asks for the endpoint.
        get(service.url("/actuator/health/liveness"));

        String url = service.url("/actuator/streams");
        Timings timings = Timings.of(requests, () -> {
            LockSupport.parkNanos(20_000_000);
            return Timings.nanosOf(() -> get(url));
        });
        if (JsonMapper.shared()
                        .readTree(get(url))
                        .at("/topologies/measured/tasks")
                        .size()
                != tasks) {
            throw new IllegalStateException("The endpoint does not list every task");
        }
        timings.print();
    }

    private static byte[] get(String url) {
        try (InputStream body = URI.create(url).toURL().openStream()) {
            return body.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
