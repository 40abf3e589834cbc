package dev.millrace.streams.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Writes a run's input. Event time runs much faster than the clock, so that windows close and segments expire. */
final class Feed {
    static final long FIRST_TIME = 1_000_000;

    /** Closes every window. */
    static final long CLOSING_TIME = 50_000_000;

    private final World world;
    private final FakeCluster cluster;
    private final Scenario scenario;
    private final Map<Long, Input> byTime = new HashMap<>();
    private final List<Input> inputs = new ArrayList<>();
    private long latestTime = FIRST_TIME;

    Feed(FakeCluster cluster, Scenario scenario) {
        this.world = cluster.world;
        this.cluster = cluster;
        this.scenario = scenario;
    }

    Input at(long time) {
        return byTime.get(time);
    }

    Input withId(String id) {
        return inputs.get(Integer.parseInt(id));
    }

    int size() {
        return byTime.size();
    }

    long latestTime() {
        return latestTime;
    }

    /** Spreads the records over the time of the faults, in bursts. */
    void start() {
        for (int left = scenario.records; left > 0; ) {
            int burst = Math.min(left, world.between(1, world.oneIn(8) ? 20 : 4));
            world.after(world.between(0, scenario.troubleMs), () -> {
                for (int i = 0; i < burst; i++) {
                    writeAny();
                }
            });
            left -= burst;
        }
    }

    /** Writes so many records at once, each up to so much later than the last. */
    void backlog(int records, int gapMs) {
        for (int i = 0; i < records; i++) {
            latestTime += world.between(1, gapMs);
            write(Input.key(world.between(0, Input.KEYS - 1)), latestTime, Input.Action.APPEND, false);
        }
    }

    /** Has each task read its whole state, or close its windows. */
    void finish() {
        for (int partition = 0; partition < scenario.partitions; partition++) {
            latestTime = scenario.inOrder ? CLOSING_TIME + partition : latestTime + 1;
            write(Input.key(partition), latestTime, Input.Action.SCAN, false);
        }
    }

    private void writeAny() {
        latestTime += world.between(1, 8_000);
        long lateMs = scenario.inOrder || !world.oneIn(4) ? 0 : world.between(0, world.oneIn(5) ? 200_000 : 30_000);
        Input.Action action =
                world.oneIn(6) ? Input.Action.DELETE : world.oneIn(15) ? Input.Action.SCAN : Input.Action.APPEND;
        write(
                Input.key(world.between(0, Input.KEYS - 1)),
                latestTime - lateMs,
                action,
                scenario.heavy && world.oneIn(15));
    }

    private void write(String key, long wantedTime, Input.Action action, boolean heavy) {
        long time = wantedTime;
        while (byTime.containsKey(time)) {
            time--;
        }
        Input input = new Input(size(), key, time, action, heavy);
        byTime.put(time, input);
        inputs.add(input);
        String sentKey = scenario.repartitions ? Input.key(world.between(0, Input.KEYS - 1)) : key;
        byte[] value = scenario.table != null && action == Input.Action.DELETE
                ? null
                : Integer.toString(input.id()).getBytes(UTF_8);
        String topic = world.pick(scenario.inputTopics);
        int partition = Input.partitionOf(sentKey, scenario.partitions);
        Log.Entry entry = cluster.log(new TopicPartition(topic, partition))
                .append(
                        new ProducerRecord<>(topic, partition, time, sentKey.getBytes(UTF_8), value),
                        null,
                        world.milliseconds());
        world.trace("input", entry, action);
    }
}
