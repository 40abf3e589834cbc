/**
 * What the engine asks of the cluster through the admin client: checking and creating topics, the bounds of changelogs,
 * purging and fencing. One instance's threads share all of it.
 */
@NullMarked
package dev.millrace.streams.internal.cluster;

import org.jspecify.annotations.NullMarked;
