package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.processor.StandbyUpdateListener;
import dev.millrace.streams.processor.StateRestoreListener;
import dev.millrace.streams.processor.TaskId;
import org.jspecify.annotations.Nullable;

/** Puts a replay's events in the terms of the user's listeners. */
final class Watchers {
    private Watchers() {}

    record OfRestore(@Nullable StateRestoreListener listener) implements Replay.Watcher {
        @Override
        public void began(Replay replay) {
            if (listener != null) {
                listener.onRestoreStart(
                        replay.partition(), replay.changelog.storeName(), replay.position(), replay.end());
            }
        }

        @Override
        public void applied(Replay replay, long lastOffset, int count) {
            if (listener != null) {
                listener.onBatchRestored(replay.partition(), replay.changelog.storeName(), lastOffset, count);
            }
        }

        @Override
        public void ended(Replay replay, boolean promoted) {
            if (listener != null && replay.isDone()) {
                listener.onRestoreEnd(replay.partition(), replay.changelog.storeName(), replay.records());
            } else if (listener != null) {
                listener.onRestoreSuspended(replay.partition(), replay.changelog.storeName(), replay.records());
            }
        }
    }

    record OfStandby(@Nullable StandbyUpdateListener listener, TaskId task) implements Replay.Watcher {
        @Override
        public void began(Replay replay) {
            if (listener != null) {
                listener.onUpdateStart(replay.partition(), replay.changelog.storeName(), replay.position());
            }
        }

        @Override
        public void applied(Replay replay, long lastOffset, int count) {
            if (listener != null) {
                listener.onBatchLoaded(
                        replay.partition(), replay.changelog.storeName(), task, lastOffset, count, replay.end());
            }
        }

        @Override
        public void ended(Replay replay, boolean promoted) {
            if (listener != null) {
                listener.onUpdateSuspended(
                        replay.partition(),
                        replay.changelog.storeName(),
                        replay.position() - 1,
                        replay.end(),
                        promoted
                                ? StandbyUpdateListener.SuspendReason.PROMOTED
                                : StandbyUpdateListener.SuspendReason.MIGRATED);
            }
        }
    }
}
