/** What users construct and configure: topologies, the running application and the test driver. The names and signatures are Kafka Streams'. */
@NullMarked
package dev.millrace.streams;

import org.jspecify.annotations.NullMarked;
