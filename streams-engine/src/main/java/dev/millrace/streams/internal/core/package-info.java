/**
 * The few nouns that every layer shares: a step, a change, a codec and the record in hand. It knows only the API's contracts.
 */
@NullMarked
package dev.millrace.streams.internal.core;

import org.jspecify.annotations.NullMarked;
