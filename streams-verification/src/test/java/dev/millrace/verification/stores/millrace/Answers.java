package dev.millrace.verification.stores.millrace;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.api.ReadOnlyRecord;
import dev.millrace.streams.query.QueryResult;
import dev.millrace.streams.state.AggregationWithHeaders;
import dev.millrace.streams.state.ValueTimestampHeaders;
import dev.millrace.verification.differential.Transcript;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Whatever a store or a query gives, as text. */
final class Answers {
    private Answers() {}

    static String text(Object answer) {
        if (answer instanceof Iterator<?> rows) {
            return rows(rows).toString();
        } else if (answer instanceof KeyValue<?, ?> pair) {
            return text(pair.key) + "=" + text(pair.value);
        } else if (answer instanceof Windowed<?> key) {
            return key.key() + "/" + key.window().start() + "-" + key.window().end();
        } else if (answer instanceof ValueTimestampHeaders<?> row) {
            return row.value() + " at " + row.timestamp() + Transcript.show(row.headers());
        } else if (answer instanceof AggregationWithHeaders<?> row) {
            return row.aggregation() + Transcript.show(row.headers());
        } else if (answer instanceof ReadOnlyRecord<?, ?> row) {
            return text(row.key()) + ":" + row.value() + " at " + row.timestamp() + Transcript.show(row.headers());
        } else if (answer instanceof QueryResult<?> result) {
            return result.isFailure() ? result.getFailureReason().name() : text(result.getResult());
        }
        return String.valueOf(answer);
    }

    /** Leaves out the deleted keys that some scans of Kafka Streams show. */
    static List<String> rows(Iterator<?> rows) {
        List<String> texts = new ArrayList<>();
        rows.forEachRemaining(row -> texts.add(text(row)));
        texts.removeIf(row -> row.endsWith("=null"));
        try {
            ((Closeable) rows).close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return texts;
    }
}
