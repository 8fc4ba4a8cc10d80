package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsFilter;
import com.alicloud.openservices.tablestore.core.protocol.OtsFilter.CompositeColumnValueFilter;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import java.util.ArrayList;
import java.util.List;

/** A predicate on a row's columns: the condition of a write, or the filter of a read. */
@FunctionalInterface
interface ColumnCondition {
    int MAX_FILTERS = 32;

    boolean matches(WideRow row);

    /** Parses a serialized filter. Empty input matches every row. */
    static ColumnCondition parse(ByteString filter) {
        try {
            if (filter.isEmpty()) {
                return row -> true;
            }
            var root = OtsFilter.Filter.parseFrom(filter);
            checkFilterCount(root);
            return of(root);
        } catch (InvalidProtocolBufferException e) {
            throw invalidParameter("Failed to parse the filter.");
        }
    }

    private static void checkFilterCount(OtsFilter.Filter root) throws InvalidProtocolBufferException {
        List<OtsFilter.Filter> parts = new ArrayList<>(List.of(root));
        for (int i = 0; i < parts.size(); i++) {
            OtsFilter.Filter part = parts.get(i);
            if (part.getType() == OtsFilter.FilterType.FT_COMPOSITE_COLUMN_VALUE) {
                parts.addAll(
                        CompositeColumnValueFilter.parseFrom(part.getFilter()).getSubFiltersList());
            }
            require(parts.size() <= MAX_FILTERS, "The count of filter exceeds the max: 32.");
        }
    }

    private static ColumnCondition of(OtsFilter.Filter filter) throws InvalidProtocolBufferException {
        return switch (filter.getType()) {
            case FT_SINGLE_COLUMN_VALUE -> parseSingle(OtsFilter.SingleColumnValueFilter.parseFrom(filter.getFilter()));
            case FT_COMPOSITE_COLUMN_VALUE -> parseComposite(CompositeColumnValueFilter.parseFrom(filter.getFilter()));
            case FT_COLUMN_PAGINATION -> throw invalidParameter("Column pagination is not emulated.");
        };
    }

    private static ColumnCondition parseComposite(CompositeColumnValueFilter filter)
            throws InvalidProtocolBufferException {
        int count = filter.getSubFiltersCount();
        if (filter.getCombinator() == OtsFilter.LogicalOperator.LO_NOT) {
            require(count == 1, "Invalid NOT operator: the number of sub-filters must be 1.");
        } else {
            require(count > 1, "Invalid AND/OR operator: the number of sub-filters must be more than 1.");
        }
        List<ColumnCondition> parts = new ArrayList<>();
        for (OtsFilter.Filter part : filter.getSubFiltersList()) {
            parts.add(of(part));
        }
        return row -> switch (filter.getCombinator()) {
            case LO_AND -> parts.stream().allMatch(part -> part.matches(row));
            case LO_OR -> parts.stream().anyMatch(part -> part.matches(row));
            case LO_NOT -> !parts.get(0).matches(row);
        };
    }

    private static ColumnCondition parseSingle(OtsFilter.SingleColumnValueFilter filter) {
        require(!filter.hasValueTransRule(), "Regular expression filters are not emulated.");
        NameValidator.checkColumnName(filter.getColumnName());
        ColumnValue operand = PlainBuffers.decodeValue(filter.getColumnValue());
        Cells.checkValue(filter.getColumnName(), operand);
        return row -> {
            List<ColumnValue> values = row.getValues(filter.getColumnName());
            if (values.isEmpty()) {
                return !filter.getFilterIfMissing();
            }
            return values.stream()
                    .limit(filter.getLatestVersionOnly() ? 1 : values.size())
                    .anyMatch(value -> compare(value, filter.getComparator(), operand));
        };
    }

    private static boolean compare(ColumnValue value, OtsFilter.ComparatorType comparator, ColumnValue operand) {
        if (value.getType() != operand.getType()) {
            return comparator == OtsFilter.ComparatorType.CT_NOT_EQUAL;
        }
        int comparison = value.compareTo(operand);
        return switch (comparator) {
            case CT_EQUAL -> comparison == 0;
            case CT_NOT_EQUAL -> comparison != 0;
            case CT_GREATER_THAN -> comparison > 0;
            case CT_GREATER_EQUAL -> comparison >= 0;
            case CT_LESS_THAN -> comparison < 0;
            case CT_LESS_EQUAL -> comparison <= 0;
            case CT_EXIST, CT_NOT_EXIST -> throw invalidParameter("Existence filters are not emulated.");
        };
    }
}
