package dev.millrace.streams.simulator;

import dev.millrace.streams.internal.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Checks the invariants at each moment when something is committed. Nothing else can change what they are about, so
 * they hold after every step.
 */
final class Audit implements FakeCluster.Witness {
    private final Simulation run;
    private final Scenario scenario;
    private final List<Task> tasks = new ArrayList<>();
    private final Map<TopicPartition, Integer> offsets = new HashMap<>();

    /** The inputs whose offsets are committed, and those that are in the repartition topic. */
    private final BitSet taken = new BitSet();

    private final BitSet relayed = new BitSet();
    private final List<Log.Entry> uncheckedOutput = new ArrayList<>();

    /** Differs between two runs that commit other things, or at other times. */
    long digest;

    /** One task of the sub-topology that has the subjects. */
    final class Task {
        final List<Input> inputs = new ArrayList<>();
        final List<Log> sources = new ArrayList<>();

        /** Whether a zombie has written a changelog outside a transaction, after which nothing vouches for the state. */
        boolean overwritten;

        private final int partition;
        private final Map<String, Subject.Check> checks = new LinkedHashMap<>();
        private boolean changed;

        private Task(int partition) {
            this.partition = partition;
            scenario.subjects.forEach((name, subject) -> checks.put(name, subject.check(run)));
        }

        int committed(Log log) {
            return offsets.getOrDefault(log.partition, 0);
        }

        /** The time of the record that follows the committed ones of the first input, or zero. */
        long nextTime() {
            Log log = sources.get(0);
            return log.history.stream()
                    .skip(committed(log))
                    .filter(Log.Entry::isCommitted)
                    .mapToLong(entry -> entry.record.timestamp())
                    .findFirst()
                    .orElse(0);
        }

        private void report(String name, String wrong) {
            if (wrong != null) {
                run.world.violate("Partition %d of %s %s.".formatted(partition, name, wrong));
            }
        }
    }

    Audit(Simulation run) {
        this.run = run;
        this.scenario = run.scenario;
        IntStream.range(0, scenario.partitions).mapToObj(Task::new).forEach(tasks::add);
    }

    @Override
    public void written(Log.Entry entry) {
        if (entry.log.partition.topic().endsWith(Plan.TOPOLOGY_SUFFIX)) {
            return;
        }
        digest = 31 * digest + entry.log.partition.hashCode() + entry.offset + entry.writtenMs;
        if (entry.transaction == null) {
            take(entry);
        } else {
            uncheckedOutput.add(entry);
        }
    }

    @Override
    public void committed(Map<TopicPartition, OffsetAndMetadata> committed) {
        committed.forEach((partition, offset) -> advance(run.cluster.log(partition), (int) offset.offset()));
        uncheckedOutput.forEach(this::take);
        uncheckedOutput.clear();
        for (Task task : tasks) {
            if (task.changed) {
                task.changed = false;
                task.checks.forEach((name, check) -> task.report(name, check.verify(task)));
            }
        }
        BitSet wrong = (BitSet) taken.clone();
        if (scenario.exactlyOnce) {
            wrong.xor(relayed);
        } else {
            wrong.andNot(relayed);
        }
        if (scenario.repartitions && !wrong.isEmpty()) {
            run.world.violate("The repartition topic and the committed offsets disagree about the inputs " + wrong);
        }
    }

    @Override
    public void overwritten(TopicPartition partition) {
        if (partition.topic().endsWith("-changelog") && !partition.topic().endsWith(Plan.TOPOLOGY_SUFFIX)) {
            tasks.get(partition.partition()).overwritten = true;
        }
    }

    /** Whether every input has been committed by the subjects' tasks. */
    boolean isDrained() {
        BitSet done = new BitSet();
        tasks.forEach(task -> task.inputs.forEach(input -> done.set(input.id())));
        return done.cardinality() == run.feed.size();
    }

    private void advance(Log log, int offset) {
        int from = offsets.getOrDefault(log.partition, 0);
        offsets.put(log.partition, offset);
        if (offset < from || offset > log.lastStableOffset()) {
            run.world.violate("The offset of %s has moved from %d to %d.".formatted(log.partition, from, offset));
            return;
        }
        Task task = scenario.repartitions && !isRepartition(log) ? null : taskOf(log);
        for (Log.Entry entry : log.history.subList(from, offset)) {
            Input input = entry.isCommitted() ? run.feed.at(entry.record.timestamp()) : null;
            if (input != null && task == null) {
                taken.set(input.id());
            } else if (input != null) {
                task.inputs.add(input);
                task.changed = true;
            }
        }
    }

    private void take(Log.Entry entry) {
        String topic = entry.log.partition.topic();
        if (isRepartition(entry.log)) {
            int id = run.feed.at(entry.record.timestamp()).id();
            if (scenario.exactlyOnce && relayed.get(id)) {
                run.world.violate("The repartition topic has the input " + id + " twice.");
            }
            relayed.set(id);
            return;
        }
        Task task = taskOf(entry.log);
        task.changed = true;
        task.checks.forEach((name, check) -> {
            if (topic.equals(name)) {
                task.report(name, check.output(entry, task));
            } else if (topic.startsWith(name + "-changelog", Scenario.APPLICATION.length() + 1)) {
                check.logged(entry);
            }
        });
    }

    private Task taskOf(Log log) {
        Task task = tasks.get(log.partition.partition());
        if (task.sources.isEmpty()) {
            (scenario.repartitions ? List.of(Scenario.REPARTITION) : scenario.inputTopics)
                    .forEach(topic -> task.sources.add(run.cluster.log(new TopicPartition(topic, task.partition))));
        }
        return task;
    }

    private static boolean isRepartition(Log log) {
        return log.partition.topic().equals(Scenario.REPARTITION);
    }
}
