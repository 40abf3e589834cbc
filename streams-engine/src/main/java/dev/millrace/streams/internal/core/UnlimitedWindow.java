package dev.millrace.streams.internal.core;

import dev.millrace.streams.kstream.Window;

/** A window that never ends. */
public final class UnlimitedWindow extends Window {
    public UnlimitedWindow(long startMs) {
        super(startMs, Long.MAX_VALUE);
    }

    @Override
    public boolean overlap(Window other) {
        return true;
    }
}
