/** Locates parcels by slow calls, forgets those that are no longer scanned, and reports on regions even when scans stop. */
@NullMarked
package dev.millrace.samples.parcels;

import org.jspecify.annotations.NullMarked;
