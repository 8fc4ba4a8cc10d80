package io.tablestoresync.emulator.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.AddDefinedColumnRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.BatchGetRowRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ComputeSplitPointsBySizeRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.CreateIndexRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.CreateTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DeleteTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DescribeTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DropIndexRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetRangeRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetRowRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ListTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.UpdateTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.Search.CreateSearchIndexRequest;
import com.alicloud.openservices.tablestore.core.protocol.Search.DeleteSearchIndexRequest;
import com.alicloud.openservices.tablestore.core.protocol.Search.ListSearchIndexRequest;
import io.tablestoresync.emulator.service.Operation;
import java.util.List;

/** The wide-column API. */
public final class WideOperations {
    public static final List<Operation> ALL = List.of(
            Operation.of(
                    CreateTableRequest.getDefaultInstance(),
                    request -> request.getTableMeta().getTableName(),
                    WideTableAdmin::createTable),
            Operation.of(DescribeTableRequest.getDefaultInstance(), TableDescriber::describeTable),
            Operation.of(ListTableRequest.getDefaultInstance(), request -> "", TableDescriber::listTables),
            Operation.of(UpdateTableRequest.getDefaultInstance(), WideTableAdmin::updateTable),
            Operation.of(DeleteTableRequest.getDefaultInstance(), WideTableAdmin::deleteTable),
            Operation.of(AddDefinedColumnRequest.getDefaultInstance(), WideTableAdmin::addDefinedColumns),
            Operation.of(CreateIndexRequest.getDefaultInstance(), WideTableAdmin::createIndex),
            Operation.of(DropIndexRequest.getDefaultInstance(), WideTableAdmin::dropIndex),
            Operation.of(CreateSearchIndexRequest.getDefaultInstance(), WideTableAdmin::createSearchIndex),
            Operation.of(ListSearchIndexRequest.getDefaultInstance(), WideTableAdmin::listSearchIndexes),
            Operation.of(DeleteSearchIndexRequest.getDefaultInstance(), WideTableAdmin::deleteSearchIndex),
            Operation.of(ComputeSplitPointsBySizeRequest.getDefaultInstance(), SplitPoints::compute),
            Operation.of(GetRowRequest.getDefaultInstance(), RowReadHandler::getRow),
            Operation.of(
                    BatchGetRowRequest.getDefaultInstance(),
                    RowReadHandler::getFirstTableName,
                    RowReadHandler::batchGetRow),
            Operation.of(GetRangeRequest.getDefaultInstance(), RowReadHandler::getRange),
            new Operation("PutRow", RowWriteHandler::decodePut),
            new Operation("UpdateRow", RowWriteHandler::decodeUpdate),
            new Operation("DeleteRow", RowWriteHandler::decodeDelete),
            new Operation("BatchWriteRow", RowWriteHandler::decodeBatch));

    private WideOperations() {}
}
