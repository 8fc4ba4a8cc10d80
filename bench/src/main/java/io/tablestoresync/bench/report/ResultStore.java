package io.tablestoresync.bench.report;

import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.suite.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The latest results of each suite, a file for each, so that suites can be run one at a time. */
public record ResultStore(Path directory) {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.INDENT_OUTPUT)
            // Stores only record components, not methods named getX or isX.
            .enable(MapperFeature.REQUIRE_SETTERS_FOR_GETTERS)
            .build();

    public void save(Suite suite, Results results) throws IOException {
        JSON.writeValue(getFile(suite).toFile(), results);
    }

    /** A suite that has not been run has no samples. */
    Results load(Suite suite) throws IOException {
        Path file = getFile(suite);
        return Files.exists(file)
                ? JSON.readValue(file.toFile(), Results.class)
                : new Results(Suite.FULL_ROWS, "", List.of());
    }

    private Path getFile(Suite suite) {
        return directory.resolve(suite.getName() + ".json");
    }
}
