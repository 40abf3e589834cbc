/** Health and status. Both answer from the engine's snapshots, never call a broker and show no record. */
@NullMarked
package dev.millrace.spring.actuate;

import org.jspecify.annotations.NullMarked;
