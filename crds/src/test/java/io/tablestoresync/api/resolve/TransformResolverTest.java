package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformResolverTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            source: {filter: 'tags.region > 1'}                   ; spec.source.filter: line 1, column 13: found no matching overload
            source: {filter: 'time + 1'}                          ; spec.source.filter: must be a boolean expression
            source: {filter: ' '}                                 ; spec.source.filter: must have from 1 to
            source: {filter: 'tags.ds == "${day}"'}               ; spec.source.filter: ${day} is unknown
            fields: [{name: a, expression: load, tables: [other]}] ; spec.fields[0].expression: line 1, column 1: undeclared reference
            fields: [{name: a}, null]                             ; spec.fields[1]: is required
            fields: [{value: a}]                                  ; spec.fields[0].name: is required
            fields: [{name: a, value: b, sourceField: c}]         ; spec.fields[0]: set at most one
            fields: [{name: a}, {name: a, role: Key}]             ; spec.fields[1].name: 'a' is also the name of fields[0]
            fields: [{name: a, tables: [x]}, {name: a}]           ; spec.fields[1].name: 'a' is also
            fields: [{name: a, tables: [c*]}, {name: a, tables: ['*u']}] ; spec.fields[1].name: 'a' is also
            fields: [{name: a, tables: []}]                       ; spec.fields[0].tables: must have from 1
            fields: [{name: a, tables: ['cpu.*']}]                ; spec.fields[0].tables: 'cpu.*' is not a pattern
            fields: [{name: '#a'}]                                ; spec.fields[0].name: '#a' is not the name of a field
            fields: [{name: a=b, role: Tag}]                      ; spec.fields[0].name: 'a=b' is not the name of a tag
            fields: [{name: a b, value: c, role: Tag}]            ; spec.fields[0].name: 'a b' is not the name of a tag
            fields: [{name: 1a, role: Key}]                       ; spec.fields[0].name: '1a' is not the name of a key column
            fields: [{name: '${table}', value: a}]                ; spec.fields[0]: '${table}' cannot contain a parameter
            fields: [{name: a, value: '2.9', type: Integer}]      ; spec.fields[0].value: '2.9' is not an Integer
            fields: [{name: a, value: '*', type: Binary}]         ; spec.fields[0].value: '*' is not Binary
            fields: [{name: a, value: b=c, role: Tag}]            ; spec.fields[0].value: 'b=c' is not the value of a tag
            fields: [{name: a, role: Tag, type: Integer}]         ; spec.fields[0].type: a tag must be a String
            fields: [{name: a, role: Key, expression: '0.5'}]     ; spec.fields[0].type: a key column must be
            fields: [{name: _time, role: Field}]                  ; spec.fields[0].role: _time is always part
            unlistedFields: Drop                                  ; spec.unlistedFields: Drop would remove every field
            typeMappings: [{from: Integer}]                       ; spec.typeMappings[0].to: is required
            typeMappings: [{from: Integer, to: Double}, {from: Integer, to: String}] ; spec.typeMappings[1].from: this type is mapped twice
            """)
    void reportsInvalidTransformOffline(String overlay, String message) {
        assertThatThrownBy(() -> Resolver.check(Specs.parseSyncJob(overlay)))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void resolvesApplicableFieldsAndConstants() {
        TransformConfig transform = resolveTransform("""
                fields: [{name: a, value: x, tables: [mem*]}, {name: a, value: '${table}', tables: [cp*]}, {name: a, value: '${table}', role: Tag},
                  {name: n, value: '01', type: Integer, role: Key}, {name: b, sourceField: c}, {name: d, expression: time + 1}]""");

        assertThat(transform.getConstantKeys()).isEqualTo(Map.of("a", "cpu", "n", "1"));
        assertThat(transform.describeMappings())
                .containsExactly(
                        new TransformConfig.MappingDescription(null, "a", null, FieldType.STRING, "constant cpu"),
                        new TransformConfig.MappingDescription(null, "a", Role.TAG, FieldType.STRING, "constant cpu"),
                        new TransformConfig.MappingDescription(null, "n", Role.KEY, FieldType.INTEGER, "constant 01"),
                        new TransformConfig.MappingDescription("c", "b", null, null, "renamed"),
                        new TransformConfig.MappingDescription(
                                null, "d", null, FieldType.INTEGER, "expression time + 1"));
        assertThat(transform.hasDisjointKeys(resolveTransform("fields: [{name: a, value: mem, role: Tag}]")))
                .isTrue();
        assertThat(transform.hasDisjointKeys(resolveTransform(
                        "fields: [{name: n, value: 1, type: Integer, role: Key}, {name: z, value: mem, role: Tag}]")))
                .isFalse();
    }

    @Test
    void changesHashWithTransformation() {
        assertThat(Stream.of(
                                "",
                                "fields: [{name: a}]",
                                "fields: [{name: a, sourceField: 'null'}]",
                                "fields: [{name: a, value: 'null'}]",
                                "fields: [{name: a, value: '-'}]",
                                "fields: [{name: 'a, b', sourceField: c}]",
                                "fields: [{name: a, sourceField: 'b, c'}]",
                                "fields: [{name: a}], unlistedFields: Drop",
                                "source: {filter: 'tags.a == \"${dataSource}\"'}",
                                "source: {filter: 'tags.a == \"${dataSource}\"', dataSource: from.alias}")
                        .map(overlay -> Resolver.resolve(Specs.createJobRequest(overlay))
                                .hash()))
                .doesNotHaveDuplicates();
    }

    @Test
    void doesNotLoadCelWithoutExpression() throws Exception {
        List<String> loaded = new CopyOnWriteArrayList<>();
        List<URL> classPath = new ArrayList<>();
        for (String entry : Splitter.on(File.pathSeparator).split(System.getProperty("java.class.path"))) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader classLoader =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
                    @Override
                    protected Class<?> findClass(String name) throws ClassNotFoundException {
                        loaded.add(name);
                        return super.findClass(name);
                    }
                }) {
            Method resolve =
                    classLoader.loadClass(getClass().getName()).getDeclaredMethod("resolveTransform", String.class);
            resolve.setAccessible(true);

            resolve.invoke(null, "fields: [{name: a, value: '1', type: Integer}, {name: b, sourceField: c}]");

            assertThat(loaded).contains(TransformConfig.class.getName()).noneMatch(name -> name.startsWith("dev.cel"));
        }
    }

    private static TransformConfig resolveTransform(String overlay) {
        return Resolver.resolve(Specs.createJobRequest(overlay)).copy().transform();
    }
}
