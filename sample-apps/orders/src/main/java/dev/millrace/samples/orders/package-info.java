/** Flags large orders, counts orders by product and minute, sums them by customer, and adds the customer to each. */
@NullMarked
package dev.millrace.samples.orders;

import org.jspecify.annotations.NullMarked;
