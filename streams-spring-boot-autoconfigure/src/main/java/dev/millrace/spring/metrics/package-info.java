/** Micrometer's meters. They are fed from snapshots, so they cost a record nothing. */
@NullMarked
package dev.millrace.spring.metrics;

import org.jspecify.annotations.NullMarked;
