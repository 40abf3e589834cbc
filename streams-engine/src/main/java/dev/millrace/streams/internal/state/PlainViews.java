package dev.millrace.streams.internal.state;

import dev.millrace.streams.processor.StateStore;

/** Shows a timestamped store without its timestamps. */
public final class PlainViews {
    private PlainViews() {}

    public static StateStore of(StateStore store) {
        if (!(store instanceof View<?> view) || !view.isTimestamped()) {
            return store;
        }
        View<?> plain = view instanceof WindowView ? new WindowView<>(view.storage) : new KeyValueView<>(view.storage);
        plain.open(view.contents());
        return plain;
    }
}
