package dev.millrace.streams.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.TestInputTopic;
import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.ForeachAction;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.ValueMapper;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

class RedactionTest {
    @Test
    void aLibrarysMessageIsHidden() {
        assertThat(logged((key, value) -> assertThat(Integer.parseInt(value)).isZero()))
                .contains("NumberFormatException")
                .doesNotContain("card-4111");
    }

    @Test
    void soIsThatOfAMethodWhichIsTheWholeStep() {
        assertThat(loggedOf(stream -> stream.mapValues((ValueMapper<String, Uuid>) Uuid::fromString)))
                .contains("IllegalArgumentException")
                .doesNotContain("card-4111");
    }

    @Test
    void andThatOfAWrapperWhichRepeatsIt() {
        assertThat(logged((key, value) -> {
                    try {
                        assertThat(Integer.parseInt(value)).isZero();
                    } catch (NumberFormatException e) {
                        throw new IllegalStateException(e);
                    }
                }))
                .contains("IllegalStateException")
                .doesNotContain("card-4111");
    }

    @Test
    void anIllegalTopicNameThatARecordGaveIsNotQuoted() {
        assertThat(loggedOf(stream -> stream.to((key, value, context) -> value + "?")))
                .contains("TopicNameExtractor")
                .doesNotContain("card-4111");
    }

    @Test
    void theUsersOwnMessageIsShown() {
        assertThat(logged((key, value) -> {
                    throw new IllegalStateException("no such customer");
                }))
                .contains("no such customer");
    }

    private static String logged(ForeachAction<String, String> step) {
        return loggedOf(stream -> stream.foreach(step));
    }

    private static String loggedOf(java.util.function.Consumer<KStream<String, String>> steps) {
        StreamsBuilder builder = new StreamsBuilder();
        steps.accept(builder.stream("in", Consumed.with(Serdes.String(), Serdes.String())));
        try (TopologyTestDriver driver = new TopologyTestDriver(builder.build())) {
            TestInputTopic<String, String> input =
                    driver.createInputTopic("in", new StringSerializer(), new StringSerializer());
            return Utils.stackTrace(
                    Redaction.forLog(catchThrowable(() -> input.pipeInput("key", "card-4111-0000-0000-0000-0000"))));
        }
    }
}
