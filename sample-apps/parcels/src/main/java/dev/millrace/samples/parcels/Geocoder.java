package dev.millrace.samples.parcels;

import java.util.List;
import org.springframework.stereotype.Component;

/** Stands in for a remote service. Many threads call it at once, and a call may be repeated after a crash. */
@Component
class Geocoder {
    private static final List<String> REGIONS = List.of("north", "east", "south", "west");
    private static final long LATENCY_MS = 20;

    String regionOf(String postcode) {
        try {
            Thread.sleep(LATENCY_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The lookup was cancelled.", e);
        }
        if (!postcode.matches("[1-4]\\d{4}")) {
            throw new IllegalArgumentException("The postcode is unknown.");
        }
        return REGIONS.get(postcode.charAt(0) - '1');
    }
}
