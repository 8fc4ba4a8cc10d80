package io.tablestoresync.worker.app.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;

/** Reads the same inputs as {@code kubectl apply -f}: YAML or JSON from files, directories or standard input. */
public final class ManifestFiles {
    private ManifestFiles() {}

    public static List<ManifestDocument> read(List<String> names, InputStream standardInput) {
        return read(names, standardInput, error -> {
            throw error;
        });
    }

    /** Continues with the next file unless {@code errorHandler} throws. */
    static List<ManifestDocument> read(
            List<String> names, InputStream standardInput, Consumer<ManifestException> errorHandler) {
        List<ManifestDocument> allDocuments = new ArrayList<>();
        for (String name : names) {
            List<ManifestDocument> documents = new ArrayList<>();
            for (Supplier<InputFile> file : listFiles(name, standardInput)) {
                try {
                    documents.addAll(parse(file.get()));
                } catch (ManifestException e) {
                    errorHandler.accept(e);
                }
            }
            reportConflicts(documents, errorHandler);
            allDocuments.addAll(documents);
        }
        return allDocuments;
    }

    public static List<ManifestDocument> parse(InputFile file) {
        List<ManifestDocument> documents = new ArrayList<>();
        try {
            YamlTree tree = YamlTree.of(file);
            while (tree.checkNode()) {
                Node node = tree.getNode();
                addDocuments(file.name(), node, tree.toJson(node, 0), documents);
            }
        } catch (MarkedYAMLException e) {
            // The full exception message includes the source line, which may contain a Secret value.
            throw new ManifestException(
                    file.name() + ":" + (e.getProblemMark().getLine() + 1),
                    "invalid YAML: " + e.getProblem() + formatNoBreakSpaceHint(file));
        } catch (YAMLException e) {
            throw new ManifestException(file.name(), "invalid YAML: " + e.getMessage());
        }
        return documents;
    }

    /** No-break spaces are invisible, and common in text copied from web pages. */
    private static String formatNoBreakSpaceHint(InputFile file) {
        int index = file.text().indexOf('\u00a0');
        long lineNumber = file.text().substring(0, index + 1).lines().count();
        return index < 0 ? "" : "; line %d has a no-break space".formatted(lineNumber);
    }

    /** Rejects differing definitions of a resource in one file or directory (such as a backup copy) as ambiguous. */
    private static void reportConflicts(List<ManifestDocument> documents, Consumer<ManifestException> errorHandler) {
        Map<ManifestDocument.Key, ManifestDocument> seen = new HashMap<>();
        for (ManifestDocument document : documents) {
            ManifestDocument first = seen.computeIfAbsent(document.getKey(), unused -> document);
            if (!first.content().equals(document.content()) && first.isRelevant() && document.isRelevant()) {
                String problem =
                        "conflicts with a different definition at " + first.getLocation() + "; rename or remove one";
                errorHandler.accept(document.createError("metadata.name", problem));
            }
        }
    }

    /** Keeps directory entries as {@link Path}s, which preserve names that the locale cannot encode. */
    private static List<Supplier<InputFile>> listFiles(String name, InputStream standardInput) {
        if (name.equals("-") || !Files.isDirectory(Path.of(name))) {
            return List.of(() -> InputFile.read(name, standardInput));
        }
        try (Stream<Path> files = Files.list(Path.of(name))) {
            return files.filter(file -> file.toString().matches("(?i).*\\.(ya?ml|json)"))
                    .sorted()
                    .<Supplier<InputFile>>map(file -> () -> InputFile.read(file))
                    .toList();
        } catch (IOException e) {
            throw new ManifestException(name, "cannot be read (" + e + ")");
        }
    }

    private static void addDocuments(String file, Node node, JsonNode content, List<ManifestDocument> documents) {
        if (content.isNull()) {
            return;
        }
        ManifestDocument document = new ManifestDocument(file, node, content);
        if (!content.hasNonNull("kind")) {
            String problem = content.has("steps") || content.has("job")
                    ? "is a script, not a manifest; convert it with tablestore-sync import"
                    : "is not a Kubernetes manifest: it has no kind";
            throw new ManifestException(document.getLocation(), problem);
        }
        if (document.getKind().endsWith("List") && content.has("items")) {
            List<Node> items = YamlTree.getSequenceItems(node, "items");
            for (int index = 0; index < items.size(); index++) {
                addDocuments(file, items.get(index), content.get("items").get(index), documents);
            }
        } else {
            documents.add(document);
        }
    }
}
