package io.tablestoresync.emulator.synthetic;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.math.LongMath;
import io.tablestoresync.emulator.point.Hashes;
import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.point.Series;
import io.tablestoresync.emulator.store.RowDigest;
import io.tablestoresync.emulator.store.RowSource;
import io.tablestoresync.emulator.store.SeriesData;
import io.tablestoresync.emulator.store.SeriesMeta;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Points computed on read, in constant memory. Series are evenly spaced, and permuted by the table's salt. */
final class GeneratedSource implements RowSource {
    private static final SeriesMeta META = new SeriesMeta(ImmutableSortedMap.of(), RowGenerator.FIRST_TIME_MICROS);

    private final long rowCount;
    private final RowGenerator generator;
    private final long firstSeriesPoints;
    private final int pointsPerSeries;
    private final long seriesCount;
    private final long spacing;
    private final long multiplier;
    private final long inverse;
    private final long rotation;
    private final Supplier<RowDigest> fullDigest = Suppliers.memoize(() -> RowSource.super.computeDigest(0));

    GeneratedSource(long rowCount, DataProfile profile, long salt) {
        this.rowCount = rowCount;
        generator = new RowGenerator(profile);
        firstSeriesPoints = profile.getFirstSeriesPoints(rowCount);
        pointsPerSeries = profile.getPointsPerSeries();
        seriesCount = 1 + LongMath.divide(rowCount - firstSeriesPoints, pointsPerSeries, RoundingMode.CEILING);
        checkArgument(
                seriesCount <= Integer.MAX_VALUE, "row count %s exceeds the maximum of a generated table", rowCount);
        spacing = Long.MAX_VALUE / seriesCount;
        // Multiplying by a number coprime to the count permutes the series.
        multiplier = LongStream.iterate(Math.floorMod(salt, seriesCount), n -> n + 1)
                .filter(n -> LongMath.gcd(n, seriesCount) == 1)
                .findFirst()
                .orElseThrow();
        inverse = BigInteger.valueOf(multiplier)
                .modInverse(BigInteger.valueOf(seriesCount))
                .longValueExact();
        rotation = Math.floorMod(Hashes.mix(salt), seriesCount);
    }

    @Override
    public Iterable<SeriesData> scanSeries(long sortKey) {
        return () -> LongStream.range(findFirstIndex(sortKey), seriesCount)
                .<SeriesData>mapToObj(GeneratedSeries::new)
                .iterator();
    }

    @Override
    public Optional<SeriesData> findSeries(Series series) {
        return RowGenerator.parseSeriesNumber(series).stream()
                .filter(number -> number < seriesCount)
                .<SeriesData>mapToObj(number -> new GeneratedSeries(toSeriesIndex(number)))
                .findFirst();
    }

    @Override
    public RowDigest computeDigest(long begin) {
        return begin <= RowGenerator.FIRST_TIME_MICROS ? fullDigest.get() : RowSource.super.computeDigest(begin);
    }

    RowGenerator getGenerator() {
        return generator;
    }

    /** Returns the index of the first series whose sort key is at least {@code sortKey}. */
    long findFirstIndex(long sortKey) {
        return Math.min(seriesCount, LongMath.divide(sortKey, spacing, RoundingMode.CEILING));
    }

    long getSortKeyAt(long index) {
        return index * spacing;
    }

    Series getSeriesAt(long index) {
        return RowGenerator.createSeries(toSeriesNumber(index));
    }

    long getPointCountAt(long index) {
        long number = toSeriesNumber(index);
        return number == 0
                ? firstSeriesPoints
                : Math.min(pointsPerSeries, rowCount - firstSeriesPoints - (number - 1) * pointsPerSeries);
    }

    /** Returns the indexes of the only series whose point count can differ from {@code pointsPerSeries}. */
    List<Long> getIrregularIndexes() {
        return List.of(toSeriesIndex(0), toSeriesIndex(seriesCount - 1));
    }

    private long toSeriesNumber(long index) {
        return (index * multiplier + rotation) % seriesCount;
    }

    private long toSeriesIndex(long number) {
        return Math.floorMod((number - rotation) * inverse, seriesCount);
    }

    private final class GeneratedSeries implements SeriesData {
        private final long index;
        private final Series series;
        private final long pointCount;

        GeneratedSeries(long index) {
            this.index = index;
            this.series = getSeriesAt(index);
            this.pointCount = getPointCountAt(index);
        }

        @Override
        public long getSortKey() {
            return getSortKeyAt(index);
        }

        @Override
        public Series getSeries() {
            return series;
        }

        @Override
        public SeriesMeta getMeta() {
            return META;
        }

        @Override
        public Iterator<Row> scanRows(long begin, long end, boolean backward) {
            long first = generator.findFirstPointIndex(begin);
            long limit = Math.min(pointCount, generator.findFirstPointIndex(end));
            return new Iterator<>() {
                private long returnedCount;

                @Override
                public boolean hasNext() {
                    return first + returnedCount < limit;
                }

                @Override
                public Row next() {
                    if (!hasNext()) {
                        throw new NoSuchElementException();
                    }
                    long step = returnedCount++;
                    return generator.createRow(series, backward ? limit - 1 - step : first + step);
                }
            };
        }
    }
}
