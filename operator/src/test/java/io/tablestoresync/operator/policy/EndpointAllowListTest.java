package io.tablestoresync.operator.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.operator.fixture.Fixtures;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the chart's default list by string matching; no endpoint is contacted. */
class EndpointAllowListTest {
    private final EndpointAllowList list = new EndpointAllowList(Fixtures.SETTINGS.allowedEndpoints());

    @ParameterizedTest
    @ValueSource(strings = {"VPC", "Intranet", "Public"})
    void allowsEndpointsDerivedFromRegion(String network) {
        DataSourceSpec spec = Fixtures.createDataSource(
                        "from", "endpoint: null, region: cn-hangzhou, network: " + network)
                .getSpec();

        assertThat(list.isAllowed(spec.resolveEndpoint())).isTrue();
        assertThat(list.isAllowed(spec.resolveEndpoint().toUpperCase(Locale.ROOT) + ":443"))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://myvpc-db.cn-hangzhou.vpc.ots.aliyuncs.com",
                "https://db.cn-hangzhou.tablestore.aliyuncs.com"
            })
    void allowsBoundVpcAndDualStackEndpoints(String endpoint) {
        assertThat(list.isAllowed(endpoint)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://myvpc-db.cn-hangzhou.vpc.ots.aliyuncs.com",
                "https://myvpc-db.cn-hangzhou.vpc.ots.aliyuncs.com.evil.example",
                "https://myvpc-db.cn-hangzhou.vpc-ots.aliyuncs.com",
                "http://db.cn-hangzhou.tablestore.aliyuncs.com",
                "https://db.cn-hangzhou.tablestore.aliyuncs.com.evil.example",
                "https://db.cn-hangzhou.my-tablestore.aliyuncs.com",
                "https://tablestore.oss-cn-hangzhou.aliyuncs.com",
                "https://db.tablestore.fc.aliyuncs.com",
                "http://db.cn-hangzhou.ots.aliyuncs.com",
                "https://db.cn-hangzhou.ots.aliyuncs.com:8443",
                "https://db.cn-hangzhou.ots.aliyuncs.com.evil.example",
                "https://db.cn-hangzhou.ots.aliyuncs.com@evil.example",
                "https://evil.example/db.cn-hangzhou.ots.aliyuncs.com",
                "https://evil.example#.ots.aliyuncs.com",
                "https://db.cn-hangzhou.ots-aliyuncs.com",
                "https://db.cn-hangzhou.notots.aliyuncs.com",
                "https://ots.oss-cn-hangzhou.aliyuncs.com",
                "https://a.db.cn-hangzhou.ots.aliyuncs.com"
            })
    void rejectsSimilarEndpoints(String endpoint) {
        assertThat(list.isAllowed(endpoint)).isFalse();
    }
}
