package dev.millrace.spring.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.watch.Watcher;
import dev.millrace.streams.KafkaStreams;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.core.io.ClassPathResource;

/** {@code /actuator/streamsui}: the dashboard. It is one page that loads nothing but its own data, and changes nothing. */
@WebEndpoint(id = "streamsui", defaultAccess = Access.READ_ONLY)
public class StreamsUiEndpoint {
    private final StreamsInstances instances;
    private final Supplier<List<ConfiguredTopology>> topologies;
    private final Watcher watcher;
    private final String page = assemble();

    /**
     * What the page shows of one topology.
     *
     * @param steps how many threads each step keeps busy
     */
    public record Panel(String health, @Nullable String reason, TopologyReport report, Map<String, Double> steps) {}

    /** Shows these engines. */
    public StreamsUiEndpoint(
            StreamsInstances instances, Supplier<List<ConfiguredTopology>> topologies, Watcher watcher) {
        this.instances = instances;
        this.topologies = topologies;
        this.watcher = watcher;
    }

    /** The page. */
    @ReadOperation(produces = "text/html;charset=UTF-8")
    public String page() {
        return page;
    }

    /** The page's data, by topology: {@code graphs}, which it reads once, or {@code status}, which it reads each second. */
    @ReadOperation
    public @Nullable Map<String, Object> data(@Selector String part) {
        return switch (part) {
            case "graphs" -> each(topology -> Graph.of(topology.topology().describe()));
            case "status" -> each(this::panel);
            default -> null;
        };
    }

    private Map<String, Object> each(Function<ConfiguredTopology, Object> view) {
        Map<String, Object> views = new LinkedHashMap<>();
        topologies.get().forEach(topology -> views.put(topology.name(), view.apply(topology)));
        return OperationResponseBody.of(views);
    }

    private Panel panel(ConfiguredTopology topology) {
        KafkaStreams streams = instances.get(topology.name());
        Verdict verdict = Verdict.of(streams.status(), topology, watcher, true);
        return new Panel(
                verdict.status().getCode(),
                verdict.reason(),
                TopologyReport.of(streams, topology),
                watcher.stepShares(topology.name()));
    }

    /** Puts the styles and scripts into the page, whose policy lets just that script run. */
    private static String assemble() {
        try {
            String script = read("graph.js") + read("dashboard.js");
            String hash = Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8)));
            return read("dashboard.html")
                    .replace("{{hash}}", hash)
                    .replace("{{style}}", read("dashboard.css"))
                    .replace("{{script}}", script);
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new IllegalStateException("Cannot load the dashboard", e);
        }
    }

    /** Browsers hash a script with Unix line ends. */
    private static String read(String file) throws IOException {
        return new ClassPathResource(file, StreamsUiEndpoint.class)
                .getContentAsString(UTF_8)
                .replace("\r\n", "\n");
    }
}
