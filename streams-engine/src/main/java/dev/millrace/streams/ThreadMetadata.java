package dev.millrace.streams;

import java.util.Set;

/** A snapshot of one processing thread. */
public interface ThreadMetadata {
    /** Its state, such as {@code RUNNING}. */
    String threadState();

    /** Its name. */
    String threadName();

    /** The tasks that it runs or restores. */
    Set<TaskMetadata> activeTasks();

    /** The tasks of which it keeps a warm copy. */
    Set<TaskMetadata> standbyTasks();

    /** The client id of its consumer. */
    String consumerClientId();

    /** The client id of its consumer of changelogs. */
    String restoreConsumerClientId();

    /** The client id of its producer. */
    Set<String> producerClientIds();

    /** The client id of the instance's admin client. */
    String adminClientId();
}
