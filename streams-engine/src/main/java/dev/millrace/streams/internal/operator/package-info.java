/**
 * What a processor node does to a record. An operator is wired once a task into a step that calls the next directly.
 */
@NullMarked
package dev.millrace.streams.internal.operator;

import org.jspecify.annotations.NullMarked;
