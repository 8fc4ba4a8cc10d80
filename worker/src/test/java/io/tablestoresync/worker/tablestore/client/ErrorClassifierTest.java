package io.tablestoresync.worker.tablestore.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.worker.engine.connector.ErrorKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorClassifierTest {
    @ParameterizedTest
    @CsvSource({
        "503, OTSServerBusy, '', THROTTLED",
        "403, OTSCapacityUnitExhausted, '', THROTTLED",
        "429, OTSFlowControl, '', THROTTLED",
        "403, OTSNotEnoughCapacityUnit, '', THROTTLED",
        "503, OTSStorageServerBusy, '', THROTTLED",
        "403, OTSOperationThrottled, '', THROTTLED",
        "403, OTSQuotaExhausted, Too frequent table operations., THROTTLED",
        "403, OTSQuotaExhausted, Number of tables exceeded the quota., REJECTED",
        "200, OTSNeverSeen, '', TRANSIENT",
        "400, OTSNeverSeen, '', REJECTED",
        "413, OTSRequestBodyTooLarge, '', INVALID"
    })
    void classifiesByStatusCodeAndMessage(int status, String code, String message, ErrorKind expectedKind) {
        assertThat(ErrorClassifier.classify(status, code, message)).isEqualTo(expectedKind);
    }
}
