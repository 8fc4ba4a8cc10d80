package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablestoresync.api.spec.DataSourceSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataSourceRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            description: default                 | https://metrics-a.cn-hangzhou.vpc.tablestore.aliyuncs.com
            network: Intranet                    | https://metrics-a.cn-hangzhou.ots-internal.aliyuncs.com
            network: Public                      | https://metrics-a.cn-hangzhou.ots.aliyuncs.com
            endpoint: "http://127.0.0.1:9400/"   | http://127.0.0.1:9400
            """)
    void acceptsRegionOrEndpoint(String fields, String endpoint) {
        DataSourceSpec spec = Specs.parseDataSource(fields);
        DataSourceRules.check(spec);
        assertThat(spec.resolveEndpoint()).isEqualTo(endpoint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            instance: null                                       | spec.instance: is required
            instance: a.b                                        | spec.instance:
            region: evil.example/                                | spec.region:
            region: null                                         | spec: set region or endpoint
            endpoint: "host.example"                             | spec.endpoint:
            endpoint: "ftp://host.example"                       | spec.endpoint:
            endpoint: "https://host.example/path"                | spec.endpoint:
            endpoint: "https://host.example:65536"               | spec.endpoint:
            endpoint: "https://host..example:99999"              | spec.endpoint:
            credentials: null                                    | spec.credentials: is required
            credentials: {secretRef: {name: ../other}}           | spec.credentials.secretRef.name:
            credentials: {secretRef: {accessKeyIdKey: ../other}} | spec.credentials.secretRef:
            credentials: {secretRef: null}                       | spec.credentials: set exactly one
            credentials: {roleArn: "acs:ram::1:role/sync"}       | spec.credentials: set exactly one
            credentials: {secretRef: null, roleArn: sync}        | spec.credentials.roleArn: must be
            caBundle: /etc/ssl/ca.pem                            | spec.caBundle: must be PEM text
            caBundle: "-----BEGIN EC PRIVATE KEY-----"           | spec.caBundle: contains a private key
            caBundle: "-----BEGIN CERTIFICATE----- MIIB"         | spec.caBundle: certificate 1 is malformed
            caBundle: "-----BEGIN CERTIFICATE----- MIIB -----END CERTIFICATE-----" | spec.caBundle: certificate 1 is malformed
            caBundle: x, endpoint: "http://host.example"         | spec.caBundle: needs an https endpoint
            """)
    void reportsInvalidField(String fields, String message) {
        assertThatThrownBy(() -> DataSourceRules.check(Specs.parseDataSource(fields)))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void acceptsRoleWithoutSecret() {
        DataSourceSpec spec =
                Specs.parseDataSource("credentials: {secretRef: null, roleArn: 'acs:ram::123:role/sync'}");
        DataSourceRules.check(spec);
        assertThat(spec.credentials().findSecretName()).isEmpty();
    }

    @Test
    void omitsEndpointFromError() {
        assertThatThrownBy(() ->
                        DataSourceRules.check(Specs.parseDataSource("endpoint: 'https://me:hunter2@host.example'")))
                .hasMessageNotContaining("hunter2");
    }
}
