package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/**
 * The tasks of each instance that has an {@code application.server}. The difference of two rosters is a roster too.
 *
 * <p>Format: a count[4], then for each instance its host as {@code writeUTF} gives it, listed[1], its active tasks and its
 * standbys.
 */
public final class Roster {
    public static final Roster EMPTY = new Roster(Map.of());

    private final Map<String, Holding> hosts;
    private final int digest;

    /**
     * One instance's tasks.
     *
     * @param listed false only in a difference, for an instance that has neither come nor gone
     */
    public record Holding(boolean listed, Set<TaskId> active, Set<TaskId> standby) {
        private Holding toggled(Holding other) {
            return new Holding(listed != other.listed, inOne(active, other.active), inOne(standby, other.standby));
        }

        private static Set<TaskId> inOne(Set<TaskId> these, Set<TaskId> those) {
            return Stream.concat(these.stream(), those.stream())
                    .filter(task -> these.contains(task) != those.contains(task))
                    .collect(Collectors.toSet());
        }
    }

    Roster(Map<String, Holding> hosts) {
        this.hosts = Collections.unmodifiableMap(new TreeMap<>(hosts));
        this.digest = Utils.murmur2(Wire.plain(this::write));
    }

    /** In the order of the hosts. */
    public Map<String, Holding> hosts() {
        return hosts;
    }

    int digest() {
        return digest;
    }

    /** What is in just one of the two: the difference of two rosters, or a roster with a difference applied. */
    Roster toggled(Roster other) {
        Map<String, Holding> result = new HashMap<>(hosts);
        other.hosts.forEach((host, holding) -> result.merge(host, holding, Holding::toggled));
        result.values().removeIf(new Holding(false, Set.of(), Set.of())::equals);
        return new Roster(result);
    }

    void write(DataOutput out) throws IOException {
        out.writeInt(hosts.size());
        for (Map.Entry<String, Holding> host : hosts.entrySet()) {
            out.writeUTF(host.getKey());
            out.writeBoolean(host.getValue().listed());
            Wire.writeTasks(out, host.getValue().active());
            Wire.writeTasks(out, host.getValue().standby());
        }
    }

    static Roster read(DataInput in) throws IOException {
        Map<String, Holding> hosts = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            hosts.put(in.readUTF(), new Holding(in.readBoolean(), Wire.readTasks(in), Wire.readTasks(in)));
        }
        return new Roster(hosts);
    }
}
