package dev.millrace.streams.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.TestInputTopic;
import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.ForeachAction;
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
    void theUsersOwnMessageIsShown() {
        assertThat(logged((key, value) -> {
                    throw new IllegalStateException("no such customer");
                }))
                .contains("no such customer");
    }

    private static String logged(ForeachAction<String, String> step) {
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream("in", Consumed.with(Serdes.String(), Serdes.String())).foreach(step);
        try (TopologyTestDriver driver = new TopologyTestDriver(builder.build())) {
            TestInputTopic<String, String> input =
                    driver.createInputTopic("in", new StringSerializer(), new StringSerializer());
            return Utils.stackTrace(Redaction.forLog(catchThrowable(() -> input.pipeInput("key", "card-4111"))));
        }
    }
}
