package dev.millrace.streams.internal.core;

import dev.millrace.streams.kstream.Window;

/** A window that holds both its start and its end. */
public final class SessionWindow extends Window {
    public SessionWindow(long startMs, long endMs) {
        super(startMs, endMs);
    }

    @Override
    public boolean overlap(Window other) {
        return startMs <= other.end() && other.start() <= endMs;
    }
}
