package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.fixture.WideTestEnvironment.createTable;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.describeTable;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.CapacityUnit;
import com.alicloud.openservices.tablestore.model.DescribeTableResponse;
import com.alicloud.openservices.tablestore.model.ReservedThroughput;
import com.alicloud.openservices.tablestore.model.SSEDetails;
import com.alicloud.openservices.tablestore.model.SSEKeyType;
import com.alicloud.openservices.tablestore.model.SSESpecification;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The options of a created target. */
@Execution(ExecutionMode.CONCURRENT)
class TargetSchemaBuilderTest {
    private static final SSESpecification CUSTOMER_KEY =
            new SSESpecification(true, SSEKeyType.SSE_BYOK, "key-1", "acs:ram::1:role/keys");

    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    @Test
    void copiesOptionsStreamAndEncryption() {
        createTable(wide.source, table -> {
            table.setSseSpecification(new SSESpecification(true, SSEKeyType.SSE_KMS_SERVICE));
            table.getTableOptions().setTimeToLive(200_000);
            table.getTableOptions().setAllowUpdate(false);
        });

        assertThat(copyAndGetNotes()).isNullOrEmpty();

        DescribeTableResponse created = describeTable(wide.target, TestEnvironment.TABLE);
        assertThat(created.getSseDetails().isEnable()).isTrue();
        assertThat(created.getSseDetails().getKeyType()).isEqualTo(SSEKeyType.SSE_KMS_SERVICE);
        assertThat(created.getTableOptions().getTimeToLive()).isEqualTo(200_000);
        assertThat(created.getTableOptions().getAllowUpdate()).isFalse();
        assertThat(created.getStreamDetails().getExpirationTime()).isEqualTo(24);
    }

    @Test
    void reportsOmittedCustomerKeyThroughputAndUpdateFullRow() {
        createTable(wide.source, table -> {
            table.setSseSpecification(CUSTOMER_KEY);
            table.setReservedThroughput(new ReservedThroughput(10, 20));
            table.getTableOptions().setUpdateFullRow(true);
        });

        assertThat(copyAndGetNotes())
                .satisfiesExactly(
                        note -> assertThat(note).contains("updateFullRow"),
                        note -> assertThat(note).contains("throughput"),
                        note -> assertThat(note).contains("service's key"));

        DescribeTableResponse created = describeTable(wide.target, TestEnvironment.TABLE);
        assertThat(created.getSseDetails().isEnable()).isTrue();
        assertThat(created.getSseDetails().getKeyType()).isEqualTo(SSEKeyType.SSE_KMS_SERVICE);
        assertThat(created.getReservedThroughputDetails().getCapacityUnit()).isEqualTo(new CapacityUnit(0, 0));
        assertThat(created.getTableOptions().hasSetUpdateFullRow()).isFalse();
    }

    @Test
    void restoresCustomerKeyAndThroughputOnReplace() {
        wide.fillSource(1);
        createTable(wide.target, table -> {
            table.setSseSpecification(CUSTOMER_KEY);
            table.setReservedThroughput(new ReservedThroughput(10, 20));
        });
        long before = describeTable(wide.target, TestEnvironment.TABLE).getCreationTime();

        copyAndGetNotes("target: {writeMode: Replace}");

        DescribeTableResponse created = describeTable(wide.target, TestEnvironment.TABLE);
        assertThat(created.getCreationTime()).isGreaterThan(before);
        assertThat(created.getSseDetails())
                .extracting(SSEDetails::getKeyType, SSEDetails::getKeyId, SSEDetails::getRoleArn)
                .containsExactly(SSEKeyType.SSE_BYOK, "key-1", "acs:ram::1:role/keys");
        assertThat(created.getReservedThroughputDetails().getCapacityUnit()).isEqualTo(new CapacityUnit(10, 20));
    }

    /** Returns the notes. */
    private List<String> copyAndGetNotes(String... yaml) {
        return WideTestEnvironment.assertSucceeded(wide.createJob(yaml).run())
                .tables()
                .get(0)
                .notes();
    }
}
