package io.tablestoresync.operator.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.status.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TroubleshootingTest {
    @Test
    void documentsEveryReason() throws IOException {
        String page = Files.readString(Path.of("../docs/reference/reason-codes.md"));

        assertThat(Stream.of(Reason.values()))
                .filteredOn(reason -> !page.contains("\n| `" + reason + "` |"))
                .isEmpty();
    }
}
