package dev.millrace.spring.watch;

import dev.millrace.spring.StreamsStateChangedEvent;
import dev.millrace.streams.KafkaStreams;
import java.util.Arrays;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.EventListener;

/** Announces a dead engine, and ends a service that has no web server, where no probe could notice it. */
public final class LastRites {
    private static final Logger LOG = LoggerFactory.getLogger(LastRites.class);

    private final ApplicationContext context;
    private boolean died;
    private boolean mayExit;

    /** Acts on this context. */
    public LastRites(ApplicationContext context) {
        this.context = context;
    }

    /** Hears of an engine's failure. */
    @EventListener
    public void changed(StreamsStateChangedEvent event) {
        if (event.newState() == KafkaStreams.State.PENDING_ERROR) {
            AvailabilityChangeEvent.publish(context, LivenessState.BROKEN);
        } else if (event.newState() == KafkaStreams.State.ERROR) {
            exitIf(true, false);
        }
    }

    /** Hears how the service was started. An engine may have failed before that. */
    @EventListener
    public void ready(ApplicationReadyEvent event) {
        SpringApplication application = event.getSpringApplication();
        exitIf(false, application.getWebApplicationType() == WebApplicationType.NONE && ownsTheProcess(application));
    }

    private synchronized void exitIf(boolean hasDied, boolean isAllowed) {
        died |= hasDied;
        mayExit |= isAllowed;
        if (died && mayExit) {
            mayExit = false;
            LOG.error("A topology has stopped for good, so the service exits with status 1.");
            new Thread(() -> System.exit(SpringApplication.exit(context, () -> 1)), "streams-exit").start();
        }
    }

    /** Whether the service's own main method started the JVM, and not a test runner's or a container's. */
    private static boolean ownsTheProcess(SpringApplication application) {
        Class<?> main = application.getMainApplicationClass();
        return main != null
                && Arrays.stream(main.getDeclaredMethods())
                        .anyMatch(method -> method.getName().equals("main"))
                && application.getAllSources().stream()
                        .anyMatch(source -> source instanceof Class<?> type
                                && Objects.equals(
                                        type.getProtectionDomain().getCodeSource(),
                                        main.getProtectionDomain().getCodeSource()));
    }
}
