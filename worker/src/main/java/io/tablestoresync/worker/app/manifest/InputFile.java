package io.tablestoresync.worker.app.manifest;

import com.google.common.io.CharStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The text of a manifest or script file, with size and nesting limits. */
public record InputFile(String name, String text) {
    public static final int MAX_NESTING_DEPTH = 50;
    private static final int MAX_BYTES = 3 << 20;

    /** A {@code path} of {@code -} reads standard input. */
    public static InputFile read(String path, InputStream standardInput) {
        return path.equals("-") ? read("standard input", () -> standardInput) : read(Path.of(path));
    }

    static InputFile read(Path path) {
        return read(path.toString(), () -> Files.newInputStream(path));
    }

    private interface Opener {
        InputStream open() throws IOException;
    }

    private static InputFile read(String name, Opener opener) {
        try (InputStream in = opener.open()) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new ManifestException(name, "exceeds the limit of 3 MiB");
            }
            return new InputFile(name, CharStreams.toString(new UnicodeReader(new ByteArrayInputStream(bytes))));
        } catch (NoSuchFileException e) {
            throw new ManifestException(name, "no such file or directory");
        } catch (CharacterCodingException e) {
            throw new ManifestException(name, "is not UTF-8 or UTF-16 text; save it as UTF-8");
        } catch (IOException e) {
            throw new ManifestException(name, "cannot be read (" + e + ")");
        }
    }

    /** Omits {@code text}, which may contain credentials. */
    @Override
    public String toString() {
        return name;
    }
}
