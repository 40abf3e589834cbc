/** Snapshots of a running application, for health checks and dashboards. They hold no record's key or value. */
@NullMarked
package dev.millrace.streams.status;

import org.jspecify.annotations.NullMarked;
