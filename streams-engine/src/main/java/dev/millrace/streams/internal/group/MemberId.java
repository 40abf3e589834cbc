package dev.millrace.streams.internal.group;

import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Names one worker in the whole application.
 *
 * @param id stays the same when the instance restarts on its state directory
 */
public record MemberId(UUID id, int thread) {
    public String transactionalId(String applicationId) {
        return applicationId + "-" + this;
    }

    @Override
    public String toString() {
        return id + "-" + thread;
    }

    /** Matches the transactional id of every worker that the application has ever had, and no other application's. */
    public static Pattern transactionalIds(String applicationId) {
        return Pattern.compile(
                Pattern.quote(applicationId) + "-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}-\\d+");
    }
}
