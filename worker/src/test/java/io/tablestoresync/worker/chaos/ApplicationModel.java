package io.tablestoresync.worker.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TablePair.Side;
import java.util.Map;
import java.util.Random;

/** An application that writes to the primary and records each acknowledged write. A cutover switches its primary. */
final class ApplicationModel {
    private static final int KEY_COUNT = 30;

    private final TablePair pair;
    private final Random random;
    private final Map<Integer, Long> expectedRows;
    private Side primary = Side.SOURCE;
    private long lastValue;

    ApplicationModel(TablePair pair, Random random) {
        this.pair = pair;
        this.random = random;
        this.expectedRows = pair.readRows(primary);
    }

    Side getPrimary() {
        return primary;
    }

    Side getReplica() {
        return primary == Side.SOURCE ? Side.TARGET : Side.SOURCE;
    }

    void switchPrimary() {
        primary = getReplica();
    }

    void writeRows() {
        for (int count = random.nextInt(1, 6); count > 0; count--) {
            int key = random.nextInt(KEY_COUNT);
            if (pair.kind() == TableKind.WIDE && expectedRows.containsKey(key) && random.nextBoolean()) {
                pair.deleteRows(primary, key, key + 1);
                expectedRows.remove(key);
            } else {
                pair.writeRows(primary, key, key + 1, ++lastValue);
                expectedRows.put(key, lastValue);
            }
        }
    }

    boolean isReplicaEqual() {
        return pair.readRows(getReplica()).equals(expectedRows);
    }

    void assertNoWriteReverted() {
        assertThat(pair.readRows(primary)).as("rows of the primary").isEqualTo(expectedRows);
    }

    /** Pass {@code withDeletes = false} for a Full job, which does not copy deletes. */
    void assertReplicaCurrent(boolean withDeletes) {
        Map<Integer, Long> rows = pair.readRows(getReplica());
        assertThat(withDeletes ? rows : Maps.filterKeys(rows, expectedRows::containsKey))
                .as("rows of the replica")
                .isEqualTo(expectedRows);
    }
}
