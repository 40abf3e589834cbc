package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.state.Stores;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a table's reads call the serde. */
class DecodingTest {
    @TempDir
    Path directory;

    private Rig rig;
    private int decoded;

    record Digit(int value, Digit next) {}

    record Digits(List<Integer> values) {}

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void equalBytesInARowAreDecodedOnceAndShowWhatTheSerdeLoses() {
        Table<String, Digit> table = table(digit -> digit.value() % 10, value -> new Digit(value, null));
        set(table, "01", new Digit(11, null));
        set(table, "02", new Digit(21, null));
        set(table, "03", new Digit(32, null));
        assertThat(List.of("01", "02", "03", "01"))
                .map(key -> table.row(key).value().value())
                .containsExactly(1, 1, 2, 1);
        assertThat(decoded).isEqualTo(3);
    }

    @Test
    void aValueThatCanChangeIsNeverShared() {
        Table<String, Digits> table =
                table(digits -> digits.values().get(0), value -> new Digits(new ArrayList<>(List.of(value))));
        set(table, "01", new Digits(List.of(1)));
        table.row("01").value().values().add(2);
        assertThat(table.row("01").value().values()).containsExactly(1);
    }

    /** Its deserializer overwrites its input with the bytes of the next number. */
    private <V> Table<String, V> table(Function<V, Integer> write, Function<Integer, V> read) {
        rig = new Rig(
                        directory,
                        1 << 30,
                        Stores.timestampedKeyValueStoreBuilder(
                                Stores.persistentTimestampedKeyValueStore("s"),
                                Hex.SERDE,
                                Serdes.<V>serdeFrom(
                                        (topic, value) ->
                                                new byte[] {write.apply(value).byteValue()},
                                        (topic, bytes) -> {
                                            decoded++;
                                            return read.apply((int) bytes[0]++);
                                        })))
                .start();
        return new Table<>(rig.store("s"));
    }

    private static <V> void set(Table<String, V> table, String key, V value) {
        table.row(key).set(value, 1, 1, InFlight.NO_HEADERS);
    }
}
