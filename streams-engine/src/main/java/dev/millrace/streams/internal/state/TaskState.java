package dev.millrace.streams.internal.state;

import dev.millrace.streams.processor.StateStore;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * All stores of one task. Its life: replay the {@link #changelogs}, {@link #start}, then any number of commits, each
 * {@link #emit}, {@link #log}, {@link #prepare} and {@link #committed}; last {@link #close} or {@link #abandon}.
 */
public interface TaskState {
    /** The stores that processors and queries use, by name. */
    Map<String, StateStore> stores();

    List<Changelog> changelogs();

    /** The restore is over. The group's committed input offsets decide whether an unlogged store's last batch counts. */
    void start(Map<TopicPartition, Long> committedInput);

    boolean hasUncommittedWrites();

    /** Lets cached tables emit, upstream first, until none has anything left. */
    void emit();

    /** Sends what has changed to the changelogs. */
    void log();

    /** Every send is acknowledged, and these input offsets are about to be committed. */
    void prepare(Map<TopicPartition, Long> input);

    /**
     * The commit is confirmed.
     *
     * @param changelogEnds the offset after the last record, for each changelog partition that this commit wrote
     */
    void committed(Map<TopicPartition, Long> changelogEnds);

    /** Checkpoints and closes. Nothing is uncommitted, but the restore may have been cut short. */
    void close();

    /** Closes, and drops whatever no checkpoint holds. It never throws. */
    void abandon();
}
