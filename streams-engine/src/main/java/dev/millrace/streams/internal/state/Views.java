package dev.millrace.streams.internal.state;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.SessionStore;
import org.apache.kafka.common.IsolationLevel;

/** Makes the typed views of the built-in stores. A store that is the user's own passes through unchanged. */
public final class Views {
    private Views() {}

    /** The store without timestamps or headers. */
    public static StateStore plain(StateStore store) {
        return atMost(DslStoreFormat.PLAIN, store);
    }

    /** The store without headers. A session store has no timestamps either. */
    public static StateStore timestamped(StateStore store) {
        return atMost(store instanceof SessionStore ? DslStoreFormat.PLAIN : DslStoreFormat.TIMESTAMPED, store);
    }

    /** A view whose writes throw, as processors get of a global store. */
    public static StateStore readOnly(StateStore store) {
        return store instanceof View<?> view ? view.derive(view.format, true, IsolationLevel.READ_UNCOMMITTED) : store;
    }

    static Contents contentsOf(StateStore store) {
        if (store instanceof View<?> view) {
            return view.contents();
        }
        throw new TopologyException(
                "The store \"%s\" comes from a builder of your own, so no table can use it. Give the table a supplier."
                        .formatted(store.name()));
    }

    static View<?> create(StoreDefinition<?> definition, DslStoreFormat format) {
        Storage storage = definition.storage();
        if (storage instanceof Storage.OfVersions) {
            return definition.isBare() ? new VersionedView.OfBytes(definition) : new VersionedView<>(definition);
        } else if (storage instanceof Storage.OfSessions) {
            return format == DslStoreFormat.HEADERS
                    ? new SessionView.WithHeaders<>(definition)
                    : new SessionView<>(definition, format);
        }
        boolean windows = storage instanceof Storage.OfWindows;
        return switch (format) {
            case PLAIN -> windows ? new WindowView<>(definition, format) : new KeyValueView<>(definition, format);
            case TIMESTAMPED ->
                windows ? new WindowView.Timestamped<>(definition) : new KeyValueView.Timestamped<>(definition);
            case HEADERS ->
                windows ? new WindowView.WithHeaders<>(definition) : new KeyValueView.WithHeaders<>(definition);
        };
    }

    private static StateStore atMost(DslStoreFormat format, StateStore store) {
        return store instanceof View<?> view && view.format.compareTo(format) > 0
                ? view.derive(format, false, IsolationLevel.READ_UNCOMMITTED)
                : store;
    }
}
