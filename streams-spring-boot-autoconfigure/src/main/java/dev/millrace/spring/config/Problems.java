package dev.millrace.spring.config;

import dev.millrace.spring.StreamsSetupException;
import dev.millrace.spring.StreamsSetupException.Problem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects what is wrong, so that one failed start-up shows all of it. */
final class Problems {
    private final Set<Problem> found = new LinkedHashSet<>();

    void add(String finding, String remedy) {
        found.add(new Problem(finding, remedy));
    }

    void throwIfAny() {
        if (!found.isEmpty()) {
            throw new StreamsSetupException(List.copyOf(found), null);
        }
    }
}
