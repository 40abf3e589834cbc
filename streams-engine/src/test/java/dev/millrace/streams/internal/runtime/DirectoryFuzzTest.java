package dev.millrace.streams.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.millrace.streams.Fuzzing;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.group.MemberId;
import dev.millrace.streams.internal.tier.Disk;
import dev.millrace.streams.internal.tier.RocksDisk;
import dev.millrace.streams.processor.TaskId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** The small text files of a state directory. */
class DirectoryFuzzTest {
    private static final TaskId TASK = new TaskId(0, 0);
    private static final UUID NEW_ID = new UUID(1, 2);

    @TempDir
    Path root;

    static Stream<byte[]> samples() {
        return Stream.of("1\n", "2\n", "12345", new UUID(3, 4).toString())
                .flatMap(text -> Fuzzing.around(text.getBytes(UTF_8)));
    }

    @MethodSource("samples")
    @FuzzTest(maxDuration = Fuzzing.DURATION)
    void aDamagedFileIsReplacedOrRefused(byte[] given) throws IOException {
        byte[] bytes = given == null ? new byte[0] : given;
        String text = new String(bytes, UTF_8);
        try (StateDirectory directory = StateDirectory.lock(root, () -> NEW_ID)) {
            Path task = Files.createDirectories(directory.of(TASK));
            Files.write(task.resolveSibling("member-1"), bytes);
            Files.write(task.resolve("position"), bytes);
            Files.write(task.resolve("format"), bytes);

            MemberId member = directory.identity(1);
            assertThat(directory.identity(1)).as("the member at the next start").isEqualTo(member);
            assertThat(member.id())
                    .satisfiesAnyOf(
                            id -> assertThat(id).isEqualTo(NEW_ID),
                            id -> assertThat(id).isEqualTo(UUID.fromString(text)));

            long position = directory.leftovers.positionOf(TASK);
            assertThat(position).isPositive();
            assertThat(position == 1 || position == Long.parseLong(text)).isTrue();

            if (!text.isBlank() && !text.strip().equals("1")) {
                Path data = Files.write(
                        Files.createDirectories(task.resolve("rocksdb")).resolve("data"), bytes);
                try (Disk disk = new RocksDisk(task, null)) {
                    assertThatThrownBy(() -> disk.openExisting(true))
                            .isInstanceOf(ProcessorStateException.class)
                            .hasMessageContaining("delete the directory");
                }
                assertThat(data).as("another release's data").exists();
            }
        }
    }
}
