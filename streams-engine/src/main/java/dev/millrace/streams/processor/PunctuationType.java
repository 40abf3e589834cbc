package dev.millrace.streams.processor;

/** The clock that a punctuator follows. */
public enum PunctuationType {
    /** The highest timestamp that the task has seen. It moves only with records. */
    STREAM_TIME,
    /** The system's clock. */
    WALL_CLOCK_TIME
}
