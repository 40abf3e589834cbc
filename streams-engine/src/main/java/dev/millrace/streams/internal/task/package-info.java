/**
 * A task: one sub-topology wired for one partition, with its input queues, punctuators and state. It knows no Kafka
 * client, so a worker and the test driver run the same code.
 *
 * <p>One thread owns a task. A record travels depth-first through all steps before the next one enters.
 */
@NullMarked
package dev.millrace.streams.internal.task;

import org.jspecify.annotations.NullMarked;
