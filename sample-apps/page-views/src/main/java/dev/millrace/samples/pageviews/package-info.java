/** Counts each page's views per minute, without the bots, and alerts on a busy page. */
@NullMarked
package dev.millrace.samples.pageviews;

import org.jspecify.annotations.NullMarked;
