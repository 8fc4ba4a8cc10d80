package io.tablestoresync.worker.engine.memory;

import com.google.common.hash.Hashing;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.Digest;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.RowFormat;
import io.tablestoresync.worker.engine.connector.RowKey;
import io.tablestoresync.worker.engine.connector.Sequence;
import io.tablestoresync.worker.engine.connector.TransformResult;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Copies rows unchanged. It supports neither filters nor mappings. */
final class MemoryFormat implements RowFormat<MemoryBatch> {
    @Override
    public TransformResult<MemoryBatch> transform(MemoryBatch rows) {
        return TransformResult.unchanged(rows, rows.allIndexes());
    }

    @Override
    public TransformResult<MemoryBatch> transformChanges(MemoryBatch changes, int[] indexes) {
        return TransformResult.unchanged(changes, indexes);
    }

    /** Each change replaces or deletes a whole row, so the last one of a key already has the effect of all. */
    @Override
    public int[] compact(MemoryBatch changes, int[] indexes) {
        return indexes;
    }

    @Override
    public int[] selectOwnedRows(MemoryBatch targetRows) {
        return targetRows.allIndexes();
    }

    @Override
    public long hashKey(MemoryBatch rows, int index) {
        return Hashing.farmHashFingerprint64().hashLong(rows.get(index).key()).asLong();
    }

    @Override
    public boolean hasSameKey(MemoryBatch rows, int index, int otherIndex) {
        return rows.get(index).key() == rows.get(otherIndex).key();
    }

    @Override
    public DecodedRow decode(MemoryBatch rows, int index) {
        MemoryBatch.Row row = rows.get(index);
        return new DecodedRow(
                row.value() == null ? Operation.DELETE : Operation.PUT,
                new RowKey(null, null, null, null, null, Map.of("key", row.key())),
                row.value() == null ? List.of() : List.of(Cell.of("value", row.value())),
                new Sequence(0, row.writeTimeMicros(), 0));
    }

    @Override
    public void addToDigest(MemoryBatch rows, int[] indexes, long horizonMicros, Digest.Builder digest) {
        for (int index : indexes) {
            MemoryBatch.Row row = rows.get(index);
            String text = row.key() + "=" + row.value();
            digest.add(
                    hashKey(rows, index),
                    Hashing.farmHashFingerprint64()
                            .hashString(text, StandardCharsets.UTF_8)
                            .asLong());
        }
    }
}
