package dev.millrace.streams.internal.operator;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Releaser;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.processor.api.ProcessingContext;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a task offers to one of its nodes. */
public interface OperatorContext<K extends @Nullable Object, V extends @Nullable Object>
        extends ProcessingContext, Releaser {
    String nodeName();

    /** One step that calls every child in order. Ask once, while wiring. */
    Step<K, V> downstream();

    /** The children by name, in order. */
    Map<String, Step<K, V>> children();

    StreamsConfig config();

    InFlight inFlight();

    /** The task's one object of this name, for nodes that work together. The first to ask makes it. */
    <T> T shared(String name, Supplier<T> maker);

    void dropped(DropReason reason);

    /** The task's mark of this name, as it was last committed. */
    Mark mark(String name);

    /** Lets idle time move the clock. Nodes that share one give the same mark. */
    void keeps(OwnClock clock);

    /** Runs once every node is wired, parents first. */
    void onStart(Runnable action);

    /** Runs when the task closes, parents first, if the node has started. */
    void onClose(Runnable action);
}
