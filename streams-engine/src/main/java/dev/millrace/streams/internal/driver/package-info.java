/** Runs a whole plan as one task over topics that are queues in memory. */
@NullMarked
package dev.millrace.streams.internal.driver;

import org.jspecify.annotations.NullMarked;
