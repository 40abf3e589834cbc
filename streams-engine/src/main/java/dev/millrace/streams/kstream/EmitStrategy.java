package dev.millrace.streams.kstream;

/** When a windowed aggregation sends its results on. */
public interface EmitStrategy {
    /** The strategies. */
    enum StrategyType {
        /** Each change of a window. */
        ON_WINDOW_UPDATE,
        /** One result for each window, once it accepts no more records. */
        ON_WINDOW_CLOSE;

        /** The strategy of this type. */
        public static EmitStrategy forType(StrategyType type) {
            return new Emitting(type);
        }
    }

    /** Which strategy this is. */
    StrategyType type();

    /** Emits one final result for each window, when a later record closes it. */
    static EmitStrategy onWindowClose() {
        return StrategyType.forType(StrategyType.ON_WINDOW_CLOSE);
    }

    /** Emits each change of a window. This is the default. */
    static EmitStrategy onWindowUpdate() {
        return StrategyType.forType(StrategyType.ON_WINDOW_UPDATE);
    }
}
