package dev.millrace.verification.differential.millrace;

import dev.millrace.streams.Topology;
import dev.millrace.streams.TopologyDescription;
import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.test.TestRecord;
import dev.millrace.verification.differential.Event;
import dev.millrace.verification.differential.Marked;
import dev.millrace.verification.differential.Transcript;
import dev.millrace.verification.differential.Trial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.StringSerializer;

/** Runs a trial on the test driver, and writes down what can be seen. */
public final class Runner {
    private static final List<String> INPUTS = List.of("a", "b", "c", "table", "global", "p-1", "p-2");
    private static final Pattern STORES = Pattern.compile("(?<=stores: )\\[(.*)]");
    private static final int EVENTS_BETWEEN_DUMPS = 20;
    private static final int EVENTS_BETWEEN_RESTARTS = 7;

    private Runner() {}

    /** Runs the trial. One with restarts calls back for each. */
    public static Transcript run(Trial trial, Path directory, Consumer<TopologyTestDriver> restart) {
        Transcript transcript = new Transcript();
        try {
            Path own = Files.createTempDirectory(directory, "run");
            Properties settings = settings(trial, own);
            Scene scene = new Scene(trial, transcript, own.resolve("printed"));
            Catalog.program(trial.program()).accept(scene);
            Topology topology = scene.build(settings);
            topology.describe().toString().lines().forEach(line -> transcript.add("describe", withSortedStores(line)));
            try (TopologyTestDriver driver = new TopologyTestDriver(topology, settings, Instant.ofEpochMilli(1_000))) {
                play(driver, trial, Event.script(trial, inputsOf(topology.describe())), transcript, restart);
            }
            if (Files.exists(scene.printed)) {
                Files.readAllLines(scene.printed).forEach(line -> transcript.add("printed", line));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            transcript.fail(e);
        }
        return transcript;
    }

    /** The order of a node's stores is that of a hash set. */
    private static String withSortedStores(String line) {
        return STORES.matcher(line)
                .replaceAll(found -> new TreeSet<>(List.of(found.group(1).split(", "))).toString());
    }

    private static Properties settings(Trial trial, Path directory) {
        Properties settings = new Properties();
        settings.put("application.id", "app");
        settings.put("state.dir", directory.toString());
        settings.put("default.key.serde", Marked.class);
        settings.put("default.value.serde", Marked.class);
        settings.put("topology.optimization", trial.optimization());
        if (!trial.cache()) {
            settings.put("statestore.cache.max.bytes", 0);
        }
        if (!trial.persistent()) {
            settings.put("dsl.store.suppliers.class", BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class);
        }
        return settings;
    }

    private static List<String> inputsOf(TopologyDescription description) {
        List<TopologyDescription.Source> sources = Stream.concat(
                        description.subtopologies().stream().flatMap(subtopology -> subtopology.nodes().stream()),
                        description.globalStores().stream().map(TopologyDescription.GlobalStore::source))
                .filter(TopologyDescription.Source.class::isInstance)
                .map(TopologyDescription.Source.class::cast)
                .toList();
        return INPUTS.stream()
                .filter(topic -> sources.stream()
                        .anyMatch(source -> source.topicPattern() == null
                                ? source.topicSet().contains(topic)
                                : source.topicPattern().matcher(topic).matches()))
                .toList();
    }

    private static void play(
            TopologyTestDriver driver,
            Trial trial,
            List<Event> events,
            Transcript transcript,
            Consumer<TopologyTestDriver> restart) {
        Observer observer = new Observer(driver, transcript, trial.cache());
        int played = 0;
        for (Event event : events) {
            transcript.begin(event);
            if (event.pauseMs() > 0) {
                driver.advanceWallClockTime(Duration.ofMillis(event.pauseMs()));
                observer.drainTopics();
            }
            driver.createInputTopic(event.topic(), new StringSerializer(), new StringSerializer())
                    .pipeInput(new TestRecord<>(event.key(), event.value(), event.headers(), event.timestamp()));
            observer.drainTopics();
            if (++played % EVENTS_BETWEEN_RESTARTS == 0 && trial.restarts()) {
                restart.accept(driver);
            }
            if (played % EVENTS_BETWEEN_DUMPS == 0) {
                observer.dumpStores();
            }
        }
    }
}
