package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.ReflectionSupport;

/** Finds the record components and enum constants that the stored types reach, and tracks which ones have a value. */
final class FixtureCoverage {
    private final Set<Class<?>> visitedTypes = new HashSet<>();
    private final Set<String> unannotated = new TreeSet<>();
    private final Set<String> uncovered = new TreeSet<>();

    FixtureCoverage(Collection<Class<?>> storedTypes) {
        storedTypes.forEach(this::addType);
    }

    /** A primitive counts only if it is not 0 or false, which is also how a missing property is deserialized. */
    void addValue(@Nullable Object value) {
        if (value instanceof Enum<?> constant) {
            uncovered.remove(formatName(constant.getDeclaringClass(), constant.name()));
        } else if (value instanceof Object[] array) {
            Arrays.stream(array).forEach(this::addValue);
        } else if (value instanceof Collection<?> collection) {
            collection.forEach(this::addValue);
        } else if (value instanceof Map<?, ?> map) {
            addValue(map.keySet());
            addValue(map.values());
        } else if (value instanceof Record) {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                Object componentValue = ReflectionSupport.invokeMethod(component.getAccessor(), value);
                if (!isDefault(componentValue)) {
                    uncovered.remove(formatName(value.getClass(), component.getName()));
                    addValue(componentValue);
                }
            }
        }
    }

    List<String> listUnannotated() {
        return List.copyOf(unannotated);
    }

    List<String> listUncovered() {
        return List.copyOf(uncovered);
    }

    private void addType(Type type) {
        if (type instanceof ParameterizedType parameterized) {
            addType(parameterized.getRawType());
            Arrays.stream(parameterized.getActualTypeArguments()).forEach(this::addType);
        } else if (type instanceof Class<?> rawType && visitedTypes.add(rawType)) {
            if (rawType.isArray()) {
                addType(rawType.getComponentType());
            } else if (rawType.isEnum()) {
                Arrays.stream(rawType.getEnumConstants())
                        .forEach(constant -> uncovered.add(formatName(rawType, ((Enum<?>) constant).name())));
            } else if (rawType.isRecord() && !isSerializedAsScalar(rawType)) {
                Arrays.stream(rawType.getRecordComponents()).forEach(this::addComponent);
            }
        }
    }

    private void addComponent(RecordComponent component) {
        String name = formatName(component.getDeclaringRecord(), component.getName());
        JsonProperty property = component.getAccessor().getAnnotation(JsonProperty.class);
        if (property == null || property.value().isEmpty()) {
            unannotated.add(name);
        }
        uncovered.add(name);
        addType(component.getGenericType());
    }

    private static boolean isSerializedAsScalar(Class<?> type) {
        for (Method method : type.getDeclaredMethods()) {
            if (method.isAnnotationPresent(JsonValue.class)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isDefault(@Nullable Object value) {
        return value == null
                || Boolean.FALSE.equals(value)
                || (value instanceof Number number && number.doubleValue() == 0);
    }

    private static String formatName(Class<?> type, String member) {
        return type.getName() + "." + member;
    }
}
