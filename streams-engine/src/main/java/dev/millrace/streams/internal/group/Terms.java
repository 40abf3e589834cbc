package dev.millrace.streams.internal.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.StoreSpec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/**
 * What a member's settings and topology say about the tasks that it can take. It is the same for a process's whole life.
 *
 * <p>Format: the host; a count[4] of tags, with each one's name and value; a count[4] of sub-topologies, with the hash[4]
 * of each one's topics, a count[4] of its changelogs and the hash[4] of each. Text is as {@code writeUTF} gives it.
 *
 * @param host its {@code application.server}, which may be empty
 * @param tags its values for {@code rack.aware.assignment.tags}
 * @param shapes by the sub-topology's id
 */
record Terms(String host, Map<String, String> tags, List<Shape> shapes) {
    /** What a sub-topology reads, with the repartition topics that it writes; and the state that it keeps. */
    record Shape(int topics, List<Integer> changelogs) {}

    static Terms of(Plan plan, StreamsConfig config) {
        Map<String, String> tags = new TreeMap<>();
        for (String name : config.getList(StreamsConfig.RACK_AWARE_ASSIGNMENT_TAGS_CONFIG)) {
            tags.put(name, config.getClientTags().getOrDefault(name, ""));
        }
        return new Terms(
                config.getString(StreamsConfig.APPLICATION_SERVER_CONFIG),
                tags,
                plan.subtopologies().stream().map(part -> shapeOf(part, plan)).toList());
    }

    /**
     * The sub-topologies of ours that another member may run. Its partitions have to form the same tasks, what it repartitions has to go where we read, and none of its
     * tasks may write a changelog that we give to another.
     */
    Set<Integer> sharedWith(Terms other) {
        Map<Integer, Integer> writers = new HashMap<>();
        for (int id = 0; id < shapes.size(); id++) {
            for (int changelog : shapes.get(id).changelogs()) {
                writers.put(changelog, id);
            }
        }
        return IntStream.range(0, Math.min(shapes.size(), other.shapes.size()))
                .filter(id -> shapes.get(id).topics() == other.shapes.get(id).topics())
                .filter(id -> other.shapes.get(id).changelogs().stream()
                        .allMatch(changelog -> writers.getOrDefault(changelog, id) == id))
                .boxed()
                .collect(Collectors.toSet());
    }

    int digest() {
        return Utils.murmur2(Wire.plain(this::write));
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(host);
        out.writeInt(tags.size());
        for (Map.Entry<String, String> tag : new TreeMap<>(tags).entrySet()) {
            out.writeUTF(tag.getKey());
            out.writeUTF(tag.getValue());
        }
        out.writeInt(shapes.size());
        for (Shape shape : shapes) {
            out.writeInt(shape.topics());
            out.writeInt(shape.changelogs().size());
            for (int changelog : shape.changelogs()) {
                out.writeInt(changelog);
            }
        }
    }

    static Terms read(DataInput in) throws IOException {
        String host = in.readUTF();
        Map<String, String> tags = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            tags.put(in.readUTF(), in.readUTF());
        }
        List<Shape> shapes = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            int topics = in.readInt();
            List<Integer> changelogs = new ArrayList<>();
            for (int stores = in.readInt(); stores > 0; stores--) {
                changelogs.add(in.readInt());
            }
            shapes.add(new Shape(topics, changelogs));
        }
        return new Terms(host, tags, shapes);
    }

    private static Shape shapeOf(Subtopology subtopology, Plan plan) {
        String sources = subtopology.sources().stream()
                .flatMap(source -> Stream.concat(
                        source.topics().stream(),
                        Stream.ofNullable(source.pattern()).map(pattern -> "/" + pattern)))
                .sorted()
                .collect(Collectors.joining(" "));
        String repartitions = subtopology.sinks().stream()
                .map(Node.Sink::topic)
                .filter(topic -> topic != null && plan.repartitionTopics().containsKey(topic))
                .sorted()
                .collect(Collectors.joining(" "));
        return new Shape(
                hash(sources + ">" + repartitions),
                subtopology.stores().stream()
                        .filter(StoreSpec::logged)
                        .map(store -> hash(store.changelogTopic()))
                        .sorted()
                        .toList());
    }

    private static int hash(String text) {
        return Utils.murmur2(text.getBytes(UTF_8));
    }
}
