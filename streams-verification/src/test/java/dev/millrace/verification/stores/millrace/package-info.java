/** Written against Millrace. The build copies it to the package {@code kafka}, against Kafka Streams. */
package dev.millrace.verification.stores.millrace;
