package io.tablestoresync.emulator.timeseries;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.CreateTimeseriesLastpointIndexRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DeleteTimeseriesLastpointIndexRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DeleteTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DeleteTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DescribeTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.GetTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.ListTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.QueryTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.ScanTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.SplitTimeseriesScanTaskRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.UpdateTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.UpdateTimeseriesTableRequest;
import io.tablestoresync.emulator.service.Operation;
import java.util.List;

/** The time series API. */
public final class TimeseriesOperations {
    public static final List<Operation> ALL = List.of(
            Operation.of(
                    CreateTimeseriesTableRequest.getDefaultInstance(),
                    request -> request.getTableMeta().getTableName(),
                    TimeseriesTableAdmin::createTable),
            Operation.of(DescribeTimeseriesTableRequest.getDefaultInstance(), TimeseriesTableAdmin::describeTable),
            Operation.of(
                    ListTimeseriesTableRequest.getDefaultInstance(), request -> "", TimeseriesTableAdmin::listTables),
            Operation.of(UpdateTimeseriesTableRequest.getDefaultInstance(), TimeseriesTableAdmin::updateTable),
            Operation.of(DeleteTimeseriesTableRequest.getDefaultInstance(), TimeseriesTableAdmin::deleteTable),
            Operation.of(CreateTimeseriesLastpointIndexRequest.getDefaultInstance(), TimeseriesTableAdmin::createIndex),
            Operation.of(DeleteTimeseriesLastpointIndexRequest.getDefaultInstance(), TimeseriesTableAdmin::deleteIndex),
            new Operation("PutTimeseriesData", PointWriteHandler::decode),
            Operation.of(GetTimeseriesDataRequest.getDefaultInstance(), PointReadHandler::getData),
            Operation.of(SplitTimeseriesScanTaskRequest.getDefaultInstance(), PointReadHandler::splitScanTask),
            Operation.of(ScanTimeseriesDataRequest.getDefaultInstance(), PointReadHandler::scanData),
            Operation.of(QueryTimeseriesMetaRequest.getDefaultInstance(), MetadataHandler::queryMeta),
            Operation.ofWrite(
                    UpdateTimeseriesMetaRequest.getDefaultInstance(),
                    UpdateTimeseriesMetaRequest::getTableName,
                    UpdateTimeseriesMetaRequest::getTimeseriesMetaCount,
                    MetadataHandler::updateMeta),
            Operation.ofWrite(
                    DeleteTimeseriesMetaRequest.getDefaultInstance(),
                    DeleteTimeseriesMetaRequest::getTableName,
                    DeleteTimeseriesMetaRequest::getTimeseriesKeyCount,
                    MetadataHandler::deleteMeta));

    private TimeseriesOperations() {}
}
