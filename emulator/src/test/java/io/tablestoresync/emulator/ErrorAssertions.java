package io.tablestoresync.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alicloud.openservices.tablestore.TableStoreException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions on the errors that the SDK throws. */
final class ErrorAssertions {
    private ErrorAssertions() {}

    static void assertRejected(int status, String code, String messagePart, ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasMessageContaining(messagePart)
                .isInstanceOfSatisfying(
                        TableStoreException.class,
                        error -> assertThat(error.getHttpStatus() + " " + error.getErrorCode())
                                .isEqualTo(status + " " + code));
    }

    static void assertInvalid(String messagePart, ThrowingCallable call) {
        assertRejected(400, "OTSParameterInvalid", messagePart, call);
    }
}
