package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.Transcript.show;
import static dev.millrace.verification.differential.millrace.Scene.dice;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.errors.DeserializationExceptionHandler;
import dev.millrace.streams.errors.ErrorHandlerContext;
import dev.millrace.streams.errors.LogAndContinueProcessingExceptionHandler;
import dev.millrace.streams.errors.ProcessingExceptionHandler;
import dev.millrace.streams.errors.ProductionExceptionHandler;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.Record;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Programs in which some records fail, with handlers that note what they are told, write a dead letter and resume. */
@SuppressWarnings("SameNameButDifferent") // Each handler has a Response of its own.
public final class Failures {
    private Failures() {}

    static void define(BiConsumer<String, Consumer<Scene>> add) {
        add.accept("unreadable records", s -> {
            s.set("deserialization.exception.handler", OnReading.class);
            Deserializer<String> picky = (topic, bytes) -> checked(bytes == null ? null : new String(bytes, UTF_8));
            s.out(s.builder.stream(
                    "a", Consumed.with(Serdes.String(), Serdes.serdeFrom(new StringSerializer(), picky))));
        });
        add.accept("failing steps", s -> {
            s.set("processing.exception.handler", OnProcessing.class);
            KStream<String, String> in = s.stream("a").peek((key, value) -> s.note("before", key, value));
            in.mapValues(value -> checked(value)).foreach((key, value) -> s.note("after", key, value));
            s.out(in);
        });
        add.accept("failing steps below a table", s -> {
            s.set("processing.exception.handler", OnProcessing.class);
            s.out(Stateful.aggregate(s, s.stream("a").groupByKey()).toStream().mapValues(value -> checked(value)));
        });
        add.accept("failing global store", s -> failingGlobalStore(s, true));
        add.accept("unwritable records", s -> {
            s.set("production.exception.handler", OnWriting.class);
            Serializer<String> picky = (topic, text) -> checked(text) == null ? null : text.getBytes(UTF_8);
            Serde<String> serde = Serdes.serdeFrom(picky, new StringDeserializer());
            s.stream("a").selectKey((key, value) -> key + value).to("out", Produced.with(serde, serde));
        });
    }

    /** Its processor fails for some records, which ends the run unless the handler is enabled there. */
    static void failingGlobalStore(Scene s, boolean enabled) {
        s.set("processing.exception.handler", LogAndContinueProcessingExceptionHandler.class);
        if (enabled) {
            s.set("processing.exception.handler.global.enabled", true);
        }
        s.builder.addGlobalStore(
                Processors.keyValueStore(s).withLoggingDisabled(),
                "global",
                s.consumed(),
                () -> (Processor<String, String, Void, Void>) record -> {
                    if (dice(4, record.value()) == 0) {
                        // Kafka Streams' test driver does not wrap what a global store's processor throws.
                        throw new StreamsException("refused");
                    }
                    s.note("global", record.value());
                });
        s.out(s.stream("a"));
    }

    private static String checked(String text) {
        if (text != null && dice(4, text) == 0) {
            throw new IllegalStateException("refused");
        }
        return text;
    }

    /** What the three handlers share. */
    public abstract static class Noting implements Configurable {
        private Scene scene;

        @Override
        public void configure(Map<String, ?> settings) {
            scene = (Scene) settings.get("scene");
        }

        List<ProducerRecord<byte[], byte[]>> note(ErrorHandlerContext at, Exception failure, Object detail) {
            scene.note(
                    "failures",
                    at.topic(),
                    at.partition(),
                    at.offset(),
                    at.timestamp(),
                    show(at.headers()),
                    at.processorNodeId(),
                    at.taskId(),
                    failure,
                    detail);
            return List.of(
                    new ProducerRecord<>("out-dead", null, at.timestamp(), at.sourceRawKey(), at.sourceRawValue()));
        }
    }

    public static final class OnReading extends Noting implements DeserializationExceptionHandler {
        @Override
        public Response handleError(
                ErrorHandlerContext context, ConsumerRecord<byte[], byte[]> record, Exception failure) {
            return Response.resume(note(context, failure, show(record.value())));
        }
    }

    public static final class OnProcessing extends Noting implements ProcessingExceptionHandler {
        @Override
        public Response handleError(ErrorHandlerContext context, Record<?, ?> record, Exception failure) {
            return Response.resume(note(context, failure, record.key() + "=" + record.value()));
        }
    }

    public static final class OnWriting extends Noting implements ProductionExceptionHandler {
        @Override
        @SuppressWarnings("rawtypes") // The signature is Kafka Streams'.
        public Response handleSerializationError(
                ErrorHandlerContext context,
                ProducerRecord record,
                Exception failure,
                SerializationExceptionOrigin origin) {
            return Response.resume(note(
                    context,
                    failure,
                    origin + " of " + record.key() + "=" + record.value() + " for " + record.topic()));
        }
    }
}
