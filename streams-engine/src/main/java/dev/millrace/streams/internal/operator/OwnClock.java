package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.Mark;
import java.util.function.BooleanSupplier;

/**
 * The time that an operator keeps for itself, which idle time may move on between records.
 *
 * @param holds whether the operator has results that it will emit once the time is later
 * @param release emits those that are due
 */
public record OwnClock(Mark time, BooleanSupplier holds, Runnable release) {}
