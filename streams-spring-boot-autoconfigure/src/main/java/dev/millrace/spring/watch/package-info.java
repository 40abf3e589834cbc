/** Follows the running engines through their snapshots. It needs no actuator and never calls a broker. */
@NullMarked
package dev.millrace.spring.watch;

import org.jspecify.annotations.NullMarked;
