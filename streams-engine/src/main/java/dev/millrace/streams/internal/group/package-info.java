/**
 * Who runs which task. {@link dev.millrace.streams.internal.group.Group} is all that the runtime sees of the consumer
 * group's classic protocol, and {@code Placement} is the policy, a pure function. Nothing here does I/O of its own.
 *
 * <p>All partitions of a task go to one member, and a task changes hands only after its owner has given it up.
 */
@NullMarked
package dev.millrace.streams.internal.group;

import org.jspecify.annotations.NullMarked;
