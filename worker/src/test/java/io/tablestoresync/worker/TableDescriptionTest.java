package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.MultiTableEnvironment.formatTableStates;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.DescribeTableResponse;
import com.alicloud.openservices.tablestore.model.IndexMeta;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.StoragePolicyType;
import com.alicloud.openservices.tablestore.model.StreamColumn;
import com.alicloud.openservices.tablestore.model.StreamColumnType;
import com.alicloud.openservices.tablestore.model.TieredStoragePolicy;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.aliyun.ots.thirdparty.com.google.protobuf.Descriptors.FieldDescriptor;
import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import com.aliyun.ots.thirdparty.com.google.protobuf.UnknownFieldSet;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.tablestore.table.AdminClient;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Table descriptions from a service version that is newer than the SDK. */
class TableDescriptionTest {
    private static final int UNKNOWN_NUMBER = 99;

    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    private final TestEnvironment environment = multiTable.environment;
    private final WideTestEnvironment wide = multiTable.wide;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "table_meta.primary_key.type",
                "table_meta.primary_key.option",
                "table_meta.defined_column.type",
                "index_metas.index_type",
                "sse_details.key_type"
            })
    void failsOnUnknownEnumValueWithoutRetryOrWrite(String path) {
        createIndexedTable(wide.source, TestEnvironment.TABLE);
        injectUnknownEnum("source", TestEnvironment.TABLE, path);

        assertFailed(
                wide.createJob().run(), "UnsupportedTable", TestEnvironment.TABLE, path + " has the unknown value 99");

        assertThat(environment.countRequests("source/DescribeTable")).isEqualTo(1);
        assertThat(wide.target.listTable().getTableNames()).isEmpty();
    }

    @Test
    void doesNotReplaceUndecodableTarget() {
        multiTable.createWideSource(TestEnvironment.TABLE, 1);
        multiTable.createWideSource("other", 1);
        MultiTableEnvironment.createWideTable(wide.target, TestEnvironment.TABLE, request -> {});
        MultiTableEnvironment.putRows(wide.target, TestEnvironment.TABLE, 0, 5);
        injectUnknownEnum("target", TestEnvironment.TABLE, "sse_details.key_type");

        assertThat(formatTableStates(multiTable
                        .createWildcardJob("target: {writeMode: Replace}")
                        .run()))
                .containsExactly("cpu UnsupportedTable", "other Succeeded");
        assertThat(multiTable.countTargetRows(TestEnvironment.TABLE)).isEqualTo(5);
    }

    @Test
    void succeedsIfUndecodableTablesAreExcluded() {
        createUndecodableTables();

        assertThat(formatTableStates(assertSucceeded(multiTable
                        .createJob("include: ['*'], exclude: ['new_*']")
                        .run())))
                .containsExactly("orders Succeeded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{table: merged, allow: [KeyCollisions]}"})
    void failsOnlyUndecodableTables(String target) {
        createUndecodableTables();

        Report report = multiTable.createWildcardJob("target: " + target).run();

        assertThat(formatTableStates(report))
                .containsExactly("new_series UnsupportedTable", "new_wide UnsupportedTable", "orders Succeeded");
        assertThat(multiTable.listTargetTables())
                .singleElement()
                .matches(table -> multiTable.areWideTablesEqual("orders", table));
    }

    @Test
    void reportsUndecodableTablesInDryRun() {
        createUndecodableTables();

        assertThat(formatTableStates(
                        multiTable.createWildcardJob("dryRun: true").run()))
                .containsExactly("new_series UnsupportedTable", "new_wide UnsupportedTable", "orders Planned");
    }

    @Test
    void omitsUnknownFieldsFromCreateRequests() {
        createIndexedTable(wide.source, "orders");
        TestEnvironment.createTimeSeriesTable(
                environment.source, meta -> meta.addFieldPrimaryKey("core", PrimaryKeyType.INTEGER));
        injectUnknownFields("source");

        assertSucceeded(multiTable.createWildcardJob().run());

        assertThat(describeTargets()).contains("orders_index", "core").doesNotContain(UNKNOWN_NUMBER + ": ");
    }

    @Test
    void omitsUnknownFieldsOnReplace() {
        createIndexedTable(wide.source, "orders");
        multiTable.createTimeSeriesSource(TestEnvironment.TABLE, 1);
        assertSucceeded(multiTable.createWildcardJob().run());
        Registration fault = injectUnknownFields("target");

        assertSucceeded(
                multiTable.createWildcardJob("target: {writeMode: Replace}").run());
        fault.close();

        assertThat(describeTargets()).contains("orders_index").doesNotContain(UNKNOWN_NUMBER + ": ");
    }

    @Test
    void restoresSavedDefinitionWithoutUnknownFields() {
        var description = Timeseries.DescribeTimeseriesTableResponse.newBuilder();
        description.getTableMetaBuilder().setTableName("cpu");
        String saved = Base64.getEncoder()
                .encodeToString(addUnknownFields(description.build()).toByteArray());

        assertThat(AdminClient.deserialize(saved, Timeseries.DescribeTimeseriesTableResponse.parser()))
                .isEqualTo(description.build());
    }

    @Test
    void keepsStoragePolicyAndStreamColumnsOnReplace() {
        multiTable.createWideSource(TestEnvironment.TABLE, 1);
        MultiTableEnvironment.createWideTable(
                wide.target, TestEnvironment.TABLE, TableDescriptionTest::addStoragePolicyAndStreamColumns);

        wide.assertEqualTables(wide.createJob("target: {writeMode: Replace}").run());

        DescribeTableResponse target = WideTestEnvironment.describeTable(wide.target, TestEnvironment.TABLE);
        assertThat(target.getStoragePolicy()).isNotNull().returns(604_800L, TieredStoragePolicy::getHotRetentionPeriod);
        assertThat(target.getStreamDetails().getOldColumnsToGet().getColumnNames())
                .containsExactly("n");
        assertThat(target.getStreamDetails().getNewColumnsToGet().getColumnType())
                .isEqualTo(StreamColumnType.ALL_COLUMNS);
    }

    @Test
    void omitsStoragePolicyAndRenamedStreamColumnsFromCreatedTarget() {
        MultiTableEnvironment.createWideTable(
                wide.source, TestEnvironment.TABLE, TableDescriptionTest::addStoragePolicyAndStreamColumns);
        MultiTableEnvironment.putRows(wide.source, TestEnvironment.TABLE, 0, 1);

        Report report = assertSucceeded(
                wide.createJob("fields: [{name: m, sourceField: n}]").run());

        assertThat(report.toString()).contains("tiered storage policy was not set");
        DescribeTableResponse target = WideTestEnvironment.describeTable(wide.target, TestEnvironment.TABLE);
        assertThat(target.getStoragePolicy()).isNull();
        assertThat(target.getStreamDetails().getOldColumnsToGet()).isNull();
    }

    private static void addStoragePolicyAndStreamColumns(CreateTableRequest request) {
        var policy = new TieredStoragePolicy(true);
        policy.setType(StoragePolicyType.SPT_BY_TIMESTAMP);
        policy.setHotRetentionPeriod(604_800L);
        request.setStoragePolicy(policy);
        request.getStreamSpecification()
                .setOldColumnsToGet(new StreamColumn(StreamColumnType.SPECIFIED_COLUMN, List.of("n")));
        request.getStreamSpecification().setNewColumnsToGet(new StreamColumn(StreamColumnType.ALL_COLUMNS));
    }

    /** The service also lists their indexes, which have the same unknown key type. */
    private void createUndecodableTables() {
        environment.emulator.configure(
                settings -> settings.listsIndexTables(true).listsLastpointIndexes(true));
        multiTable.createWideSource("orders", 3);
        createIndexedTable(wide.source, "new_wide", "by_n");
        var series = new CreateTimeseriesTableRequest(new TimeseriesTableMeta("new_series"));
        series.getTimeseriesTableMeta().addFieldPrimaryKey("core", PrimaryKeyType.INTEGER);
        series.addLastpointIndex(new CreateTimeseriesTableRequest.LastpointIndex("latest"));
        environment.source.createTimeseriesTable(series);
        Stream.of("new_wide", "by_n", "latest")
                .forEach(table -> injectUnknownEnum("source", table, "table_meta.primary_key.type"));
        injectUnknownEnum("source", "new_series", "table_meta.field_primary_key_schema.type");
        environment.inject(
                "ListTimeseriesTable",
                call -> Outcome.rewriteResponse(
                        response -> setUnknownEnum(response, "table_metas.field_primary_key_schema.type")));
    }

    private static void createIndexedTable(SyncClient client, String table) {
        createIndexedTable(client, table, table + "_index");
    }

    private static void createIndexedTable(SyncClient client, String table, String indexName) {
        MultiTableEnvironment.createWideTable(client, table, request -> {
            request.getTableMeta().addDefinedColumn("n", DefinedColumnType.INTEGER);
            IndexMeta index = new IndexMeta(indexName);
            index.addPrimaryKeyColumn("n");
            request.addIndex(index);
        });
    }

    /** Returns protobuf text format. The emulator echoes the create requests, including unknown fields. */
    private String describeTargets() {
        List<Message> responses = new CopyOnWriteArrayList<>();
        environment.emulator.injectFault(call -> Outcome.rewriteResponse(response -> {
            responses.add(response);
            return response;
        }));
        WideTestEnvironment.describeTable(wide.target, "orders");
        TestEnvironment.describeTable(environment.target, TestEnvironment.TABLE);
        return responses.toString();
    }

    private void injectUnknownEnum(String instance, String table, String path) {
        environment.inject(call -> call.getInstance().equals(instance)
                        && call.getTable().equals(table)
                        && call.getOperation().matches("Describe.*Table")
                ? Outcome.rewriteResponse(response -> setUnknownEnum(response, path))
                : Outcome.pass());
    }

    private Registration injectUnknownFields(String instance) {
        return environment.inject(call ->
                call.getInstance().equals(instance) && call.getOperation().matches("Describe.*Table")
                        ? Outcome.rewriteResponse(TableDescriptionTest::addUnknownFields)
                        : Outcome.pass());
    }

    private static Message setUnknownEnum(Message message, String path) {
        String[] parts = path.split("\\.", 2);
        FieldDescriptor field = message.getDescriptorForType().findFieldByName(parts[0]);
        return parts.length == 1
                ? addUnknownField(message.toBuilder().clearField(field).buildPartial(), field.getNumber())
                : mapField(message, field, child -> setUnknownEnum(child, parts[1]));
    }

    private static Message addUnknownFields(Message message) {
        Message result = addUnknownField(message, UNKNOWN_NUMBER);
        for (FieldDescriptor field : message.getAllFields().keySet()) {
            if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                result = mapField(result, field, TableDescriptionTest::addUnknownFields);
            }
        }
        return result;
    }

    private static Message addUnknownField(Message message, int fieldNumber) {
        var value = UnknownFieldSet.Field.newBuilder().addVarint(UNKNOWN_NUMBER).build();
        return message.toBuilder()
                .mergeUnknownFields(UnknownFieldSet.newBuilder()
                        .addField(fieldNumber, value)
                        .build())
                .buildPartial();
    }

    private static Message mapField(Message message, FieldDescriptor field, UnaryOperator<Message> mapper) {
        Object value = message.getField(field);
        return message.toBuilder()
                .setField(
                        field,
                        value instanceof List<?> list
                                ? list.stream()
                                        .map(Message.class::cast)
                                        .map(mapper)
                                        .toList()
                                : mapper.apply((Message) value))
                .buildPartial();
    }
}
