package dev.millrace.broker;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** Reads the arguments of {@link DevBroker#main}. */
final class CommandLine {
    private static final String USAGE = "Usage: DevBroker [--port N] [--data-dir DIRECTORY] [key=value ...]";

    private CommandLine() {}

    static DevBroker.Builder parse(String... args) {
        DevBroker.Builder builder = DevBroker.builder();
        for (Iterator<String> rest = List.of(args).iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            int equals = argument.indexOf('=');
            if (argument.equals("--port")) {
                builder.port(port(valueOf(argument, rest)));
            } else if (argument.equals("--data-dir")) {
                builder.dataDir(Path.of(valueOf(argument, rest)));
            } else if (equals > 0 && !argument.startsWith("-")) {
                builder.setting(argument.substring(0, equals), argument.substring(equals + 1));
            } else {
                throw new IllegalArgumentException("Unknown argument \"" + argument + "\". " + USAGE);
            }
        }
        return builder;
    }

    private static String valueOf(String option, Iterator<String> rest) {
        if (!rest.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value. " + USAGE);
        }
        return rest.next();
    }

    private static int port(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("--port is \"" + text + "\", which is not a number. " + USAGE, e);
        }
    }
}
