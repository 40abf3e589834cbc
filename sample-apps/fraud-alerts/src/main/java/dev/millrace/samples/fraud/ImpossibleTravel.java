package dev.millrace.samples.fraud;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.processor.api.ContextualFixedKeyProcessor;
import dev.millrace.streams.processor.api.FixedKeyRecord;
import dev.millrace.streams.state.KeyValueStore;
import java.time.Duration;
import java.time.Instant;

/** Reports a card that pays in two countries sooner than anybody could travel between them. */
final class ImpossibleTravel extends ContextualFixedKeyProcessor<String, Payment, String> {
    static final String STORE = "activity";

    private static final Duration TOO_SOON = Duration.ofMinutes(30);

    @Override
    public void process(FixedKeyRecord<String, Payment> record) {
        KeyValueStore<String, Activity> cards = context().getStateStore(STORE);
        String country = requireNonNull(record.value().country(), "A payment needs a country.");
        Instant at = Instant.ofEpochMilli(record.timestamp());
        Activity last = cards.get(record.key());
        cards.put(record.key(), new Activity(last == null ? 1 : last.payments() + 1, country, at));
        if (last != null
                && !last.country().equals(country)
                && Duration.between(last.at(), at).abs().compareTo(TOO_SOON) < 0) {
            context().forward(record.withValue("Paid in %s just after %s".formatted(country, last.country())));
        }
    }
}
