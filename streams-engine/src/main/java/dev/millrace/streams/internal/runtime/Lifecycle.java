package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.KafkaStreams.State;
import dev.millrace.streams.KafkaStreams.StateListener;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An instance's state. The listener hears of the changes one at a time and in order, and no thread ever waits for it, so
 * it may call the instance back.
 */
final class Lifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

    private final String applicationId;
    private final Queue<Runnable> untold = new ArrayDeque<>();
    private boolean telling;
    private volatile State state = State.CREATED;
    private volatile @Nullable StateListener listener;

    Lifecycle(String applicationId) {
        this.applicationId = applicationId;
    }

    State state() {
        return state;
    }

    void listen(@Nullable StateListener listener) {
        this.listener = listener;
    }

    boolean moveTo(State next) {
        return moveTo(() -> next, () -> {});
    }

    /** Changes the state if that is legal, and says whether it did. The choice and its consequence run under the lock, and so before the listener, which may never return. */
    boolean moveTo(Supplier<State> choice, Runnable consequence) {
        synchronized (this) {
            State old = state;
            State next = choice.get();
            if (old == next || !old.isValidTransition(next)) {
                return false;
            }
            state = next;
            consequence.run();
            untold.add(() -> tell(next, old));
            if (telling) {
                return true;
            }
            telling = true;
        }
        for (Runnable change = nextUntold(); change != null; change = nextUntold()) {
            change.run();
        }
        return true;
    }

    private synchronized @Nullable Runnable nextUntold() {
        telling = !untold.isEmpty();
        return untold.poll();
    }

    private void tell(State next, State old) {
        LOG.info("{} is {}", applicationId, next);
        StateListener current = listener;
        try {
            if (current != null) {
                current.onChange(next, old);
            }
        } catch (RuntimeException | Error e) {
            LOG.error("The state listener of {} failed", applicationId, e);
        }
    }
}
