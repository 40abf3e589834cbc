package dev.millrace.verification.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.verification.differential.millrace.Corrections;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each difference that the migration page lists: Millrace gives the right output, and Kafka Streams another. */
class CorrectionsTest {
    @TempDir
    Path directory;

    @TestFactory
    Stream<DynamicTest> millraceIsRightWhereKafkaStreamsIsNot() {
        List<Corrections.Case> cases = Corrections.all();
        return IntStream.range(0, cases.size())
                .mapToObj(i -> DynamicTest.dynamicTest(cases.get(i).name(), () -> {
                    String theirs = dev.millrace.verification.differential.kafka.Corrections.run(
                            dev.millrace.verification.differential.kafka.Corrections.all()
                                    .get(i),
                            directory);
                    System.out.println(cases.get(i) + ": Kafka Streams gives " + theirs);
                    assertThat(Corrections.run(cases.get(i), directory))
                            .isEqualTo(cases.get(i).right());
                    assertThat(theirs).isNotEqualTo(cases.get(i).right());
                }));
    }
}
