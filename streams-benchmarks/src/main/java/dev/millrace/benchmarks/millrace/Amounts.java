package dev.millrace.benchmarks.millrace;

import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.state.WindowStore;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** An aggregate that is stored as JSON. */
record Amounts(long count, long sum, int min, int max) {
    static final Amounts NONE = new Amounts(0, 0, Integer.MAX_VALUE, Integer.MIN_VALUE);

    static Materialized<String, Amounts, WindowStore<Bytes, byte[]>> store() {
        ObjectWriter writer = JsonMapper.shared().writerFor(Amounts.class);
        ObjectReader reader = JsonMapper.shared().readerFor(Amounts.class);
        Serde<Amounts> json = Serdes.serdeFrom(
                (topic, value) -> value == null ? null : writer.writeValueAsBytes(value),
                (topic, bytes) -> bytes == null ? null : reader.readValue(bytes));
        return Materialized.with(Serdes.String(), json);
    }

    Amounts plus(int amount) {
        return new Amounts(count + 1, sum + amount, Math.min(min, amount), Math.max(max, amount));
    }
}
