/** Programs that run on both engines. The build copies this package for Kafka Streams. */
package dev.millrace.verification.faults.millrace;
