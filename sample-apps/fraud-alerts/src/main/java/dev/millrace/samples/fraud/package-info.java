/** Watches card payments with a processor, joins alerts to their cards, serves a store over REST and sets bad records aside. */
@NullMarked
package dev.millrace.samples.fraud;

import org.jspecify.annotations.NullMarked;
