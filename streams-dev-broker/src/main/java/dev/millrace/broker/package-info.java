/**
 * A real one-node Kafka broker for tests, samples and local runs.
 *
 * <p>It listens on loopback only, knows nothing of the engine, and deletes no directory that it did not make.
 */
@NullMarked
package dev.millrace.broker;

import org.jspecify.annotations.NullMarked;
