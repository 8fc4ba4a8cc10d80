package io.tablestoresync.worker.tablestore.wide;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetRangeRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetRangeResponse;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.ResizableSemaphore;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.Page;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.SnapshotSource;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import io.tablestoresync.worker.tablestore.codec.PageTokens;
import io.tablestoresync.worker.tablestore.table.PageReader;
import io.tablestoresync.worker.tablestore.table.PageResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a key range of a wide table in pages of whole rows. A page's token is the first key of the next page.
 *
 * @param splitPoints if empty, the table is split by size
 */
record WideSnapshotSource(
        PageReader<WideRowBatch> pages, KeyRanges keys, VersionRange versions, List<List<Cell>> splitPoints)
        implements SnapshotSource<WideRowBatch> {
    /** A whole row must fit in memory to be transformed and compared. */
    static final int MAX_ROW_BYTES = 64 << 20;

    /** Split bounds are stored in one cell of the state table. */
    private static final int MAX_BOUND_BYTES = 600;

    /** A row that spans responses is outside the page memory until it is complete, so only one is joined at a time. */
    private static final ResizableSemaphore JOIN_PERMIT = new ResizableSemaphore(1);

    private static final PageResponse.Fields RESPONSE_FIELDS = new PageResponse.Fields(
            GetRangeResponse.ROWS_FIELD_NUMBER,
            GetRangeResponse.NEXT_TOKEN_FIELD_NUMBER,
            GetRangeResponse.NEXT_START_PRIMARY_KEY_FIELD_NUMBER);

    @Override
    public List<String> createSplits(int maxCount, CancellationToken cancellation) {
        List<List<Cell>> bounds;
        if (maxCount == 1 || !splitPoints.isEmpty()) {
            bounds = keys.computeSplitBounds(splitPoints, maxCount == 1 ? 1 : splitPoints.size() + 1);
        } else {
            List<WideRow> prefixes = new WideAdminClient(pages.getTable()).computeSplitPoints(cancellation);
            List<List<Cell>> points = prefixes.stream()
                    .filter(point -> point.getByteCount() <= MAX_BOUND_BYTES)
                    .map(point -> keys.getFirstKeyWithPrefix(point.decodeKey()))
                    .toList();
            bounds = keys.computeSplitBounds(points, maxCount);
        }
        return IntStream.range(1, bounds.size())
                .mapToObj(end -> encodeBound(bounds.get(end - 1)) + ":" + encodeBound(bounds.get(end)))
                .toList();
    }

    @Override
    public Page<WideRowBatch> readPage(String split, @Nullable String token, CancellationToken cancellation) {
        if (versions.isEmpty()) {
            return pages.reserveEmptyPage(0, cancellation);
        }
        int separatorIndex = split.indexOf(':');
        ByteString start = decodeBound(token != null ? token : split.substring(0, separatorIndex));
        return readRange(start, decodeBound(split.substring(separatorIndex + 1)), cancellation);
    }

    private static String encodeBound(List<Cell> key) {
        return Base64.getEncoder().encodeToString(WideRow.encodeKey(key).toByteArray());
    }

    private static ByteString decodeBound(String encoded) {
        return ByteString.copyFrom(Base64.getDecoder().decode(encoded));
    }

    /** Reads a row that a lookup truncated. Empty if the row does not exist. */
    Optional<WideRow> readRow(List<Cell> key, CancellationToken cancellation) {
        List<Cell> endKey = new ArrayList<>(key);
        Cell last = endKey.remove(endKey.size() - 1);
        endKey.add(Cell.of(last.name(), getSuccessor(requireNonNull(last.value()))));
        return joinFirstRow(WideRow.encodeKey(key), WideRow.encodeKey(endKey), cancellation)
                .row();
    }

    private static Object getSuccessor(Object value) {
        if (value instanceof Long number) {
            return number == Long.MAX_VALUE ? Infinity.MAX : Long.valueOf(number + 1);
        }
        return value instanceof String text
                ? text + '\0'
                : ((ByteString) value).concat(ByteString.copyFrom(new byte[1]));
    }

    private Page<WideRowBatch> readRange(ByteString start, ByteString end, CancellationToken cancellation) {
        RangeResponse response = getRange(start, end, ByteString.EMPTY, cancellation);
        Page<WideRowBatch> page = response.page();
        if (response.token().isEmpty()) {
            return page;
        }
        // The next page reads the truncated row again, from its first cell.
        if (page.rows().size() > 1) {
            if (response.endsWithinRow()) {
                page.rows().removeLast();
            }
            return page;
        }
        page.close();
        JOIN_PERMIT.acquire(1, cancellation);
        try {
            JoinedRow joined = joinFirstRow(start, end, cancellation);
            int byteCount = joined.row().map(WideRow::getByteCount).orElse(0);
            Page<WideRowBatch> joinedPage = pages.reserveEmptyPage(byteCount, cancellation);
            joined.row().ifPresent(joinedPage.rows()::add);
            joinedPage.setContent(byteCount, PageTokens.encode(joined.next()));
            return joinedPage;
        } finally {
            JOIN_PERMIT.release(1);
        }
    }

    /** The first row of a range, and the start key of the remaining range. */
    private record JoinedRow(Optional<WideRow> row, ByteString next) {}

    private JoinedRow joinFirstRow(ByteString start, ByteString end, CancellationToken cancellation) {
        List<Cell> key = null;
        List<WideRow> chunks = new ArrayList<>();
        long byteCount = 0;
        ByteString next = start;
        ByteString token = ByteString.EMPTY;
        boolean hasMore = true;
        while (hasMore) {
            RangeResponse response = getRange(next, end, token, cancellation);
            try (Page<WideRowBatch> page = response.page()) {
                next = requireNonNullElse(PageTokens.decode(page.nextToken()), ByteString.EMPTY);
                token = response.token();
                hasMore = !next.isEmpty() && ((key == null && page.rows().size() == 0) || !token.isEmpty());
                for (int index = 0; index < page.rows().size(); index++) {
                    WideRow chunk = page.rows().get(index);
                    key = key == null ? chunk.decodeKey() : key;
                    if (!chunk.decodeKey().equals(key)) {
                        return new JoinedRow(
                                Optional.of(RowBuilder.join(chunks)), WideRow.encodeKey(chunk.decodeKey()));
                    }
                    // A copy, because the page is closed.
                    chunks.add(RowBuilder.join(List.of(chunk)));
                    byteCount += chunk.getByteCount();
                }
                hasMore = hasMore && (key == null || key.equals(RowParser.parseKey(next)));
            }
            if (byteCount > MAX_ROW_BYTES) {
                throw new RunFailure(
                        Reason.RequestRefused,
                        "A row of %s is over %d MB, the maximum row size of a worker. Copy it in parts, with timeRange and writeMode: Merge."
                                .formatted(pages.getTable().ref(), MAX_ROW_BYTES >> 20));
            }
        }
        return new JoinedRow(chunks.isEmpty() ? Optional.empty() : Optional.of(RowBuilder.join(chunks)), next);
    }

    /** {@code token} is not empty if the next read may continue inside a row. */
    private record RangeResponse(Page<WideRowBatch> page, ByteString token) {
        boolean endsWithinRow() {
            WideRowBatch rows = page.rows();
            ByteString next = PageTokens.decode(page.nextToken());
            return next != null && rows.get(rows.size() - 1).decodeKey().equals(RowParser.parseKey(next));
        }
    }

    private RangeResponse getRange(ByteString start, ByteString end, ByteString token, CancellationToken cancellation) {
        var request = GetRangeRequest.newBuilder()
                .setTableName(pages.getTable().getTableName())
                .setDirection(OtsInternalApi.Direction.FORWARD)
                .setInclusiveStartPrimaryKey(start)
                .setExclusiveEndPrimaryKey(end);
        versions.applyToRequest(request::setMaxVersions, request::setTimeRange);
        if (!token.isEmpty()) {
            request.setToken(token);
        }
        PageReader.Decoder<WideRowBatch, RangeResponse> decoder = (sent, response, length, time, page) -> {
            ByteString nextToken = decodeResponse(response, length, end, page);
            if (start.equals(PageTokens.decode(page.nextToken())) && token.equals(nextToken)) {
                throw new MalformedResponseException("the response repeats the request's page token");
            }
            return new RangeResponse(page, nextToken);
        };
        return pages.read("GetRange", request::setLimit, decoder, cancellation);
    }

    /** Returns the token for continuing inside a row. */
    private static ByteString decodeResponse(byte[] response, int length, ByteString end, Page<WideRowBatch> page)
            throws IOException {
        PageResponse parsed = PageResponse.parse(response, length, RESPONSE_FIELDS);
        page.rows().fillFrom(response).add(Operation.PUT, parsed.from(), parsed.to());
        ByteString next = parsed.nextKey();
        // The service would reject a range whose start equals its end.
        boolean rangeEnded =
                next.isEmpty() || KeyRanges.KEY_ORDER.compare(RowParser.parseKey(next), RowParser.parseKey(end)) >= 0;
        page.setContent(parsed.getByteCount(), rangeEnded ? null : PageTokens.encode(next));
        return rangeEnded ? ByteString.EMPTY : parsed.nextToken();
    }
}
