package dev.millrace.samples.pageviews;

import dev.millrace.streams.processor.api.ContextualFixedKeyProcessor;
import dev.millrace.streams.processor.api.FixedKeyRecord;
import dev.millrace.streams.state.WindowStore;

/** Lets through the first sum of each page and minute, so that a busy page raises one alert and not one for each view. */
final class OncePerMinute extends ContextualFixedKeyProcessor<String, PageTraffic, PageTraffic> {
    static final String STORE = "alerted";

    @Override
    public void process(FixedKeyRecord<String, PageTraffic> record) {
        WindowStore<String, Long> alerted = context().getStateStore(STORE);
        long minute = record.value().minute().toEpochMilli();
        if (alerted.fetch(record.key(), minute) == null) {
            alerted.put(record.key(), record.value().views(), minute);
            context().forward(record);
        }
    }
}
