package dev.millrace.streams.internal.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetMetadataTest {
    @Test
    void hasKafkaStreamsBytes() {
        Map.of(
                        "AgAAAAAAAAPo",
                        new OffsetMetadata(1000, Map.of()),
                        "AgAAAAAAAAP3AAAAAQAAAAFzAAAAAAAAA/I=",
                        new OffsetMetadata(1015, Map.of("s", 1010L)))
                .forEach((text, metadata) -> {
                    assertThat(metadata.encode()).isEqualTo(text);
                    assertThat(OffsetMetadata.decode(text)).isEqualTo(metadata);
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "reset by an operator",
                "AgAA",
                "CQAAAAAAAAPo",
                "AgAAAAAAAAP3AAAAAX////9z",
                // Bytes left over, a negative count, one name twice, and a name that is no text.
                "AgAAAAAAAAPoAAAAAHg=",
                "AgAAAAAAAAPo/////w==",
                "AgAAAAAAAAPoAAAAAgAAAAFzAAAAAAAAAAUAAAABcwAAAAAAAAAF",
                "AgAAAAAAAAPoAAAAAQAAAAH/AAAAAAAAAAU="
            })
    void otherTextMeansAnUnknownTime(String text) {
        assertThat(OffsetMetadata.decode(text)).isEqualTo(new OffsetMetadata(-1, Map.of()));
    }
}
