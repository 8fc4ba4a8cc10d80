package io.tablestoresync.worker.tablestore.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.app.pod.MountedSecrets;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.fixture.Polling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the renewal of access keys that the service has not rejected. */
class KeyRenewalTest {
    private final CancellationToken cancellation = new CancellationToken();
    private final BlockingQueue<Supplier<StsClient.TemporaryKey>> stsResponses = new LinkedBlockingQueue<>();
    private final AtomicInteger stsRequestCount = new AtomicInteger();
    private volatile Instant now = Instant.EPOCH;

    private final StsCredentials roleCredentials = new StsCredentials(
            () -> {
                stsRequestCount.incrementAndGet();
                return Uninterruptibles.takeUninterruptibly(stsResponses).get();
            },
            () -> now);

    @Test
    void renewsRoleKeyAtHalfLifetimeWithoutBlocking() {
        enqueueKey("first");
        assertThat(roleCredentials.getAccessKey(cancellation).id()).isEqualTo("first");
        now = now.plus(Duration.ofMinutes(29));
        assertThat(roleCredentials.getAccessKey(cancellation).id()).isEqualTo("first");
        assertThat(stsRequestCount).hasValue(1);

        now = now.plus(Duration.ofMinutes(2));
        Polling.waitUntil(
                () -> roleCredentials.getAccessKey(cancellation).id().equals("first") && stsRequestCount.get() == 2);
        assertThat(roleCredentials.getAccessKey(cancellation).id()).isEqualTo("first");
        enqueueKey("second");

        Polling.waitUntil(() -> roleCredentials.getAccessKey(cancellation).id().equals("second"));
        assertThat(stsRequestCount).hasValue(2);
    }

    @Test
    void keepsKeyAndRetriesAfterFailedRenewal() {
        enqueueKey("first");
        AccessKey first = roleCredentials.getAccessKey(cancellation);
        now = now.plus(Duration.ofMinutes(31));
        stsResponses.add(() -> {
            throw new RunFailure(Reason.AuthenticationFailed, "No.");
        });
        assertThatThrownBy(() -> roleCredentials.refreshAccessKey(first, cancellation))
                .hasMessage("No.");

        assertThat(roleCredentials.getAccessKey(cancellation)).isEqualTo(first);
        assertThat(stsRequestCount).hasValue(2);
        enqueueKey("second");
        now = now.plus(Duration.ofMinutes(1));
        Polling.waitUntil(() -> roleCredentials.getAccessKey(cancellation).id().equals("second"));
    }

    @Test
    void cancelsWaitForSts() {
        CompletableFuture<AccessKey> pendingKey = CompletableFuture.supplyAsync(
                () -> roleCredentials.getAccessKey(cancellation), task -> new Thread(task).start());
        Polling.waitUntil(() -> stsRequestCount.get() == 1);

        cancellation.cancel();

        assertThatThrownBy(pendingKey::join).hasCauseInstanceOf(CancellationException.class);
        enqueueKey("first");
        assertThat(roleCredentials.getAccessKey(new CancellationToken()).id()).isEqualTo("first");
    }

    @Test
    void reloadsRotatedSecretWhileOldKeyIsValid(@TempDir Path volumes) throws IOException {
        Path secretDirectory = Files.createDirectory(volumes.resolve("keys"));
        Files.writeString(secretDirectory.resolve("accessKeyId"), "old");
        Files.writeString(secretDirectory.resolve("accessKeySecret"), "secret");
        CredentialsProvider credentials = new SecretCredentials(
                "here", new DataSourceSpec.SecretRef("keys", null, null, null), new MountedSecrets(volumes), () -> now);
        assertThat(credentials.getAccessKey(cancellation).id()).isEqualTo("old");

        Files.writeString(secretDirectory.resolve("accessKeyId"), "\uFEFFnew\r\n");
        now = now.plusSeconds(10);

        assertThat(credentials.getAccessKey(cancellation).id()).isEqualTo("new");
    }

    private void enqueueKey(String id) {
        stsResponses.add(
                () -> new StsClient.TemporaryKey(new AccessKey(id, "secret", "token"), now.plus(Duration.ofHours(1))));
    }
}
