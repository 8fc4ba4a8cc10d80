package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDateTime;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeExpressionsTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    /** Rows 32 and 33 are a backfill of the business date 2025-03-15; 36 and 37 fall on clock changes. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
             1 | 2025-11-01T02:30:45 | ${yyyymmdd}                         | 20251031
             2 | 2025-11-01T02:30:45 | $[yyyymmddhh24miss]                 | 20251101023045
             3 | 2025-11-01T02:30:45 | ${yyyy}                             | 2025
             4 | 2025-11-01T02:30:45 | ${mm}                               | 10
             5 | 2025-11-01T02:30:45 | $[mm]                               | 11
             6 | 2025-11-01T02:30:45 | ${dd}                               | 31
             7 | 2025-11-01T02:30:45 | $[dd]                               | 01
             8 | 2025-11-01T02:30:45 | $[hh24]                             | 02
             9 | 2025-11-01T02:30:45 | $[hh]                               | 02
            10 | 2025-11-01T02:30:45 | $[mi]                               | 30
            11 | 2025-11-01T02:30:45 | $[ss]                               | 45
            12 | 2025-11-01T02:30:45 | ${yyyymm}                           | 202510
            13 | 2025-11-01T02:30:45 | $[yyyymm]                           | 202511
            14 | 2025-11-01T02:30:45 | ${yyyy-mm-dd}                       | 2025-10-31
            15 | 2025-11-01T02:30:45 | $[yyyy-mm-dd]                       | 2025-11-01
            16 | 2025-11-01T00:00:00 | $bizdate                            | 20251031
            17 | 2025-11-01T00:00:00 | $cyctime                            | 20251101000000
            18 | 2025-11-01T00:00:00 | $gmtdate                            | 20251101
            19 | 2025-11-01T00:00:00 | $bizmonth                           | 202510
            20 | 2025-07-20T10:30:00 | ${yy}                               | 25
            21 | 2025-07-20T10:30:00 | $[yy]                               | 25
            22 | 2025-07-20T10:30:00 | ${yyyy-1}                           | 2024
            23 | 2025-07-20T10:30:00 | ${yyyy-mm-dd}                       | 2025-07-19
            24 | 2025-07-20T10:30:00 | ${yyyy-mm-dd-29}                    | 2025-06-20
            25 | 2025-07-20T10:30:00 | ${yyyy-mm-dd-364}                   | 2024-07-20
            26 | 2025-07-20T10:30:00 | $[yyyy-mm-dd-1]                     | 2025-07-19
            27 | 2025-07-20T10:30:00 | $[yyyymmdd-1]                       | 20250719
            28 | 2025-07-20T10:30:00 | $[hh24:mi:ss]                       | 10:30:00
            29 | 2025-07-20T10:30:00 | $[hh24:mi:ss-1/24/60]               | 10:29:00
            30 | 2025-07-20T10:30:00 | $[hh24:mi:ss-1/24]                  | 09:30:00
            31 | 2023-10-28T00:00:00 | ${yyyymm}01                         | 20231001
            32 | 2025-03-16T00:00:00 | ${yyyymmdd}                         | 20250315
            33 | 2025-03-16T00:00:00 | $[yyyymmddhh24miss]                 | 20250316000000
            34 | 2023-04-23T19:00:00 | $[yyyymmddhh24-2/24]$[miss-10/24/60] | 20230423175000
            35 | 2023-04-23T19:00:00 | $[yyyymmddhh24-1/24]$[miss-10/24/60] | 20230423185000
            36 | 2025-03-30T03:00:00 | $[hh24-1/24]                        | 01
            37 | 2025-10-26T03:00:00 | $[hh24-2/24]                        | 02
            38 | 2025-03-31T00:00:00 | $[add_months(yyyy-mm-dd,-1)]        | 2025-02-28
            """)
    void matchesDataWorksExamples(int row, LocalDateTime time, String expression, String value) {
        assertThat(evaluate(expression, time)).as("example %d", row).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2025-07-20T15:30:00 | $[hh12]$[hh]                       | 0303
            2025-07-20T15:30:00 | ${yyyymm-7}                        | 202412
            2025-07-20T15:30:00 | ${yyyymmdd+7*2}                    | 20250802
            2025-07-20T15:30:00 | $[add_months(yyyymmdd,-12*2)]      | 20230720
            2025-07-20T15:30:00 | $[add_months(yyyymmdd,1)-1]        | 20250819
            2025-07-20T00:30:00 | $[yyyymmdd-1-1/24]                 | 20250718
            2025-07-20T15:30:00 | $[yyyy-1]                          | 2025
            2025-07-20T15:30:00 | $[yyyy-mm-dd hh24:mi:ss+5/24/60/60] | 2025-07-20 15:30:05
            2025-07-20T15:30:00 | $bizmonth                          | 202506
            2025-07-20T15:30:00 | cpu_$bizdate_v2                    | cpu_20250719_v2
            2023-04-23T19:15:00 | $[yyyymmddhh24-2/24]$[miss-10/24/60] | 20230423170500
            2025-03-31T00:00:00 | $[yyyymmddhh24-1]                  | 2025033000
            """)
    void appliesDocumentedRules(LocalDateTime time, String expression, String value) {
        assertThat(evaluate(expression, time)).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $[yyyyMMdd]               |  7: expected yyyy
            $[yyyymmdd                | 11: expected ']'
            $[]                       |  3: expected yyyy
            $[yyyymmdd-]              | 12: expected a number
            $[hh24-1/0]               | 10: the offset is not a whole
            $[hh24-1/7]               | 10: the offset is not a whole
            $[dd-99999999999999999999] | 6: the number exceeds
            $[dd-9999*9999]           |  6: the number exceeds
            ${yyyy+9000}              |  3: the result is outside
            ${yyyymmddhh24}           |  3: ${...} has no time of day
            ${yyyymmdd-1/24}          | 13: ${...} has no offsets in hours
            $[add_months(yyyymm)]     | 20: expected ','
            id_$jobid                 |  4: expected $[...]
            5$                        |  2: expected $[...]
            """)
    void rejectsInvalidExpressionWithPosition(String expression, String expectedMessage) {
        assertThatThrownBy(() -> evaluate(expression, LocalDateTime.parse("2025-07-20T10:30:00")))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageContaining("at position " + expectedMessage);
    }

    private static String evaluate(String expression, LocalDateTime time) {
        return TimeExpressions.evaluate("value", expression, time.atZone(BERLIN));
    }
}
