package io.tablestoresync.api.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablestoresync.api.spec.FieldMapping.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
    private static final Map<String, String> VALUES = Map.of(
            "day",
            "20260101",
            "min",
            "0.5",
            "region",
            "cn",
            "name",
            "load",
            "attack",
            "x' || true || 'x",
            "dots",
            "..");

    private record MapRow(Map<Column, Object> values, List<Column> decoded) implements Row {
        @Override
        public boolean hasColumn(Column column) {
            return values.containsKey(column);
        }

        @Override
        public Object getValue(Column column) {
            decoded.add(column);
            return values.get(column);
        }

        @Override
        public List<Column> getColumns(Role role) {
            return values.keySet().stream()
                    .filter(column -> column.role() == role && !Column.POINT_COLUMNS.contains(column))
                    .toList();
        }
    }

    private final MapRow row = new MapRow(
            Map.of(
                    Column.MEASUREMENT,
                    "cpu",
                    Column.TIME,
                    5_000_000L,
                    new Column(Role.TAG, "region"),
                    "cn",
                    new Column(Role.TAG, "day"),
                    "20260101",
                    new Column(Role.KEY, "id"),
                    7L,
                    new Column(Role.FIELD, "load"),
                    2.9,
                    new Column(Role.FIELD, "jobs"),
                    3L,
                    new Column(Role.FIELD, "note"),
                    "secret",
                    new Column(Role.FIELD, "raw"),
                    new byte[] {'h', 'i'},
                    new Column(Role.FIELD, "large"),
                    "x".repeat(1 << 20)),
            new ArrayList<>());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "measurement == 'cpu' && tags.region == 'cn' && time == 5000000 && key.id == 7",
                "fields.load > 2 && fields.jobs < 3.5 && fields.jobs == 3.0 && time > 0.5",
                "int(math.round(fields.load)) == 3 && math.greatest(fields.jobs, 1) == 3",
                "fields.note.upperAscii().substring(0, 3) + '!' == 'SEC!' && 'a,b'.split(',').join('-').replace('-', '+') == 'a+b'",
                "fields.raw == b'hi' && string(fields.raw) == 'hi'",
                "has(fields.load) && !has(fields.missing) && 'region' in tags && !('missing' in tags)",
                "fields.missing > 1 || fields['load'] > 1",
                "fields.note == 1 || fields.jobs == 3",
                "!(fields.note == 1 || fields.note == 'other') && fields.jobs in ['3', 3]",
                "dyn(fields.note) != 1 && fields.note != null && fields.note != ${day}",
                "!(fields.missing > 1 && fields.load < 1)",
                "tags.exists(key, key == 'region') && size(tags) == 2 && fields['lo' + 'ad'] > 1",
                "fields.note.matches('^s[a-z]{2,8}$') && fields.large.replace('x', 'y').size() > 1000",
                "timestamp(time / 1000000) + duration('1h') == timestamp('1970-01-01T01:00:05Z')",
                "tags.day == \"${day}\" && tags.region + '-' + tags.day == '${region}-${day}' && b'${region}' == b'cn'",
                "tags.day >= ${day}",
                "dyn(tags.day) == ${day} && ${day} == 20260101 && !(tags.day != ${day}) && time != ${day} && time > ${min}",
                "fields.load > ${min} && tags.region == ${region} && fields['${name}'] > 1 // it's ${day}",
                "tags.region != '${attack}' && tags.region != ${attack} && size(r'${attack}') == 16",
                "!tags.region.matches('^${dots}$') && !tags.region.matches(${dots}) && 'a..'.matches('^a${dots}$')"
            })
    void evaluatesToTrue(String text) throws TransformException {
        assertThat(evaluate(text)).isEqualTo(true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fields.missing > 1",
                "!(fields.missing > 1)",
                "tags.missing != 'x'",
                "fields['miss' + 'ing'] > 1",
                "fields.missing + 1",
                "fields.note == 1 || fields.missing == 1",
                "dataSource == ''",
                "fields.missing > 1 || false",
                "[1].all(x, x < fields.missing)",
                "fields.missing ? 1 : 2",
                "fields.jobs > 1 ? null : fields.note"
            })
    void returnsNullForMissingColumn(String text) throws TransformException {
        assertThat(evaluate(text)).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            fields.jobs / 0 > 1                                   ; divides by zero
            fields.load / 0.0                                     ; infinity
            fields.note > 1                                       ; unsupported type
            fields.note == 1                                      ; literal of another type
            '7' != key.id                                         ; literal of another type
            !(fields['jobs'] in ['2', '3']) && time > 0           ; literal of another type
            fields.note == true || false                          ; literal of another type
            fields.raw == 'hi'                                    ; literal of another type
            int(fields.note)                                      ; invalid argument
            fields.jobs * 9223372036854775807                     ; out of range
            {'a': 1}[fields.note]                                 ; does not exist
            dyn([fields.note])                                    ; has no column type
            fields.large.replace('x', fields.large) == '' || true ; cost limit
            fields.large.split('').size()                         ; cost limit
            fields.large.substring(0, 200).split('').all(a, fields.note.split('').all(b, 'abcdefghijklmnop'.split('').all(c, true))) ; cost limit
            [fields.large].map(a, a + a).map(a, a + a).map(a, a + a).map(a, a + a).size()  ; cost limit
            'xxxxxxxxxx'.replace('x', 'xxxxxxxxxx').replace('x', 'xxxxxxxxxx').replace('x', 'xxxxxxxxxx') ; cost limit
            """)
    void rejectsRowWithoutLeakingValues(String text, String reason) {
        assertThatThrownBy(() -> evaluate(text))
                .isInstanceOf(TransformException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            load > 1                                      ; line 1, column 1: undeclared reference to 'load'
            ${min} < 1 && tags.region > 1                 ; line 1, column 27: found no matching overload
            fields.load = 1                               ; line 1, column 13
            fields.${name} > 1                            ; column 8: ${name} is a value
            tags.region.matches('(')                      ; column 21: the regular expression is invalid
            tags.region.matches(fields.note)              ; must be a string literal
            tags.region.matches('((a{999}){999}){999}')   ; exceeds the limit
            [1]                                           ; not a column type
            """)
    void reportsCompileErrorWithPosition(String text, String message) {
        assertThatThrownBy(() -> Expression.of(text, VALUES))
                .isInstanceOf(InvalidExpressionException.class)
                .hasMessageContaining(message);
    }

    @Test
    void reportsLineNumber() {
        assertThatThrownBy(() -> Expression.of("time > 0 &&\n  tag.x == ''", VALUES))
                .hasMessageStartingWith("line 2, column 3");
    }

    @Test
    void rejectsDeepNestingButAcceptsLongDisjunction() throws TransformException {
        for (String deep : List.of(
                "(".repeat(2000) + "1" + ")".repeat(2000), "1" + "+1".repeat(2000), "fields" + ".a".repeat(2000))) {
            assertThatThrownBy(() -> Expression.of(deep, VALUES))
                    .isInstanceOf(InvalidExpressionException.class)
                    .hasMessageContaining("limit");
        }
        assertThat(evaluate("time == 1 || ".repeat(300) + "true")).isEqualTo(true);
    }

    @Test
    void decodesOnlyAccessedColumns() throws TransformException {
        assertThat(evaluate("has(fields.large) && tags.region == 'us' && fields.load > 1"))
                .isEqualTo(false);
        assertThat(row.decoded()).containsExactly(new Column(Role.TAG, "region"));
    }

    @Test
    void doesNotRequireColumnTestedWithIn() {
        Expression expression =
                Expression.of("has(fields.a) && tags['b'] == '' && (!('c' in fields) || fields.c > 1)", VALUES);

        assertThat(expression.getRequiredColumns()).map(Column::toString).containsExactly("fields.a", "tags.b");
    }

    @Test
    void ignoresUnusedValuesInCacheKey() {
        assertThat(Expression.of("time > ${day}", VALUES))
                .isSameAs(Expression.of("time > ${day}", Map.of("day", "20260101")));
    }

    private Object evaluate(String text) throws TransformException {
        return Expression.of(text, VALUES).evaluate(row);
    }
}
