package dev.millrace.benchmarks.starter;

import dev.millrace.spring.test.StreamsTest;
import dev.millrace.spring.test.StreamsTestDriver;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.TestInputTopic;
import dev.millrace.streams.Topology;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.TestContextManager;

/**
 * A unit test that pipes records through a count and reads the totals, under {@code @StreamsTest} or on Kafka Streams'
 * test driver. Opening and closing a driver are not timed.
 */
@StreamsTest(
        properties = {
            "spring.application.name=count",
            "streams.serdes.key=string",
            "streams.serdes.value=string",
            "spring.main.banner-mode=off"
        })
public final class PipedCount {
    private static final List<String> KEYS =
            IntStream.range(0, 1_000).mapToObj(key -> "user-" + key).toList();
    private static final int MEASURED = 5;

    @Configuration(proxyBeanMethods = false)
    static class Count {
        @Bean
        Topology count(StreamsBuilder builder) {
            builder.stream("in").groupByKey().count().toStream().to("out");
            return builder.build();
        }
    }

    private PipedCount() {}

    /** Takes {@code millrace} or {@code kafka}, how many records each key gets, and a state directory. */
    public static void main(String[] args) {
        int each = Integer.parseInt(args[1]);
        (args[0].equals("kafka") ? Timings.of(MEASURED, () -> onKafka(each, args[2])) : onMillrace(each)).print();
    }

    private static Timings onMillrace(int each) {
        StreamsTestDriver driver = new TestContextManager(PipedCount.class)
                .getTestContext()
                .getApplicationContext()
                .getBean(StreamsTestDriver.class);
        return Timings.of(MEASURED, () -> {
            try (driver) {
                TestInputTopic<String, String> input = driver.input("in");
                return time(each, input::pipeInput, driver.<String, Long>output("out")::readKeyValuesToMap);
            }
        });
    }

    private static long onKafka(int each, String directory) {
        org.apache.kafka.streams.StreamsBuilder builder = new org.apache.kafka.streams.StreamsBuilder();
        builder.stream("in").groupByKey().count().toStream().to("out");
        Properties settings = new Properties();
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
        settings.put("state.dir", directory);
        try (TopologyTestDriver driver = new TopologyTestDriver(builder.build(), settings)) {
            return time(
                    each,
                    driver.createInputTopic("in", new StringSerializer(), new StringSerializer())::pipeInput,
                    driver.createOutputTopic("out", new StringDeserializer(), new LongDeserializer())
                            ::readKeyValuesToMap);
        }
    }

    private static long time(int each, BiConsumer<String, String> input, Supplier<Map<String, Long>> output) {
        return Timings.nanosOf(() -> {
            for (int round = 0; round < each; round++) {
                KEYS.forEach(key -> input.accept(key, "view"));
            }
            Map<String, Long> totals = output.get();
            if (totals.size() != KEYS.size() || totals.values().stream().anyMatch(total -> total != each)) {
                throw new IllegalStateException("The totals are wrong");
            }
        });
    }
}
