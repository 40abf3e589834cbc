package dev.millrace.streams;

import dev.millrace.streams.state.HostInfo;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where one key of a store lives. */
public class KeyQueryMetadata {
    /** The answer while no instance has the key's task, as during a rebalance. */
    public static final KeyQueryMetadata NOT_AVAILABLE = new KeyQueryMetadata(HostInfo.unavailable(), Set.of(), -1);

    private final HostInfo activeHost;
    private final Set<HostInfo> standbyHosts;
    private final int partition;

    /** With all three parts. */
    public KeyQueryMetadata(HostInfo activeHost, Set<HostInfo> standbyHosts, int partition) {
        this.activeHost = activeHost;
        this.standbyHosts = standbyHosts;
        this.partition = partition;
    }

    /** The instance that runs the key's task. */
    public HostInfo activeHost() {
        return activeHost;
    }

    /** The instances that keep a warm copy. */
    public Set<HostInfo> standbyHosts() {
        return standbyHosts;
    }

    /** The key's partition, or -1 for a global store. */
    public int partition() {
        return partition;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyQueryMetadata that
                && activeHost.equals(that.activeHost)
                && standbyHosts.equals(that.standbyHosts)
                && partition == that.partition;
    }

    @Override
    public int hashCode() {
        return Objects.hash(activeHost, standbyHosts, partition);
    }

    @Override
    public String toString() {
        return "KeyQueryMetadata{activeHost=%s, standbyHosts=%s, partition=%d}"
                .formatted(activeHost, standbyHosts, partition);
    }
}
