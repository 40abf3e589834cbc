/**
 * Runs tasks on a cluster: the workers' loop, commits, restores, and the instance that holds them together.
 *
 * <p>A worker owns its consumer, its producer and its tasks, and other threads see only the snapshots that it
 * publishes. A transaction holds all of a worker's tasks or none. There is one way to recover: drop everything
 * uncommitted, replace the producer, and open the tasks again from the committed offsets.
 */
@NullMarked
package dev.millrace.streams.internal.runtime;

import org.jspecify.annotations.NullMarked;
