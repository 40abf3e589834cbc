package dev.millrace.streams.errors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.StreamsConfig;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes dead letters in Kafka Streams' format: the record as it was read, and the failure in headers. */
abstract class BuiltInHandler implements Configurable {
    /** In characters. A message often quotes the record, and a stack trace quotes the message. */
    private static final int LONGEST_MESSAGE = 1 << 10;

    private static final int LONGEST_TRACE_LINE = 512;
    private static final int LONGEST_TRACE = 8 << 10;

    private @Nullable String topic;

    @Override
    public void configure(Map<String, ?> configs) {
        Object name = configs.get(StreamsConfig.ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG);
        topic = name == null ? null : name.toString().strip();
    }

    /** Logs the exception's type alone, since its message often quotes the record. */
    final List<ProducerRecord<byte[], byte[]>> skip(ErrorHandlerContext context, Exception exception) {
        Logger log = LoggerFactory.getLogger(getClass());
        log.warn(
                "{} of task {} skips topic {}, partition {}, offset {} after {}",
                context.processorNodeId(),
                context.taskId(),
                context.topic(),
                context.partition(),
                context.offset(),
                exception.getClass().getName());
        log.debug("The failure in full", exception);
        return deadLetter(context, exception);
    }

    final List<ProducerRecord<byte[], byte[]>> deadLetter(ErrorHandlerContext context, Exception exception) {
        if (topic == null) {
            return List.of();
        }
        Headers headers = new RecordHeaders(context.headers());
        add(headers, "exception", exception.getClass().getName());
        String message = exception.getMessage();
        add(headers, "message", message == null ? null : cut(message, LONGEST_MESSAGE));
        add(
                headers,
                "stacktrace",
                cut(
                        Utils.stackTrace(exception)
                                .lines()
                                .map(line -> cut(line, LONGEST_TRACE_LINE) + "\n")
                                .collect(Collectors.joining()),
                        LONGEST_TRACE));
        add(headers, "topic", context.topic());
        add(headers, "partition", Integer.toString(context.partition()));
        add(headers, "offset", Long.toString(context.offset()));
        Long timestamp = context.timestamp() < 0 ? null : context.timestamp();
        return List.of(new ProducerRecord<>(
                topic, null, timestamp, context.sourceRawKey(), context.sourceRawValue(), headers));
    }

    private static String cut(String text, int length) {
        return text.length() <= length ? text : text.substring(0, length) + "...";
    }

    private static void add(Headers headers, String name, @Nullable String text) {
        headers.add("__streams.errors." + name, text == null ? null : text.getBytes(UTF_8));
    }
}
