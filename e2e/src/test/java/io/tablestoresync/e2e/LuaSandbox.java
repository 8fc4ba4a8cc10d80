package io.tablestoresync.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.luaj.vm2.Globals;
import org.luaj.vm2.LoadState;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.compiler.LuaC;
import org.luaj.vm2.lib.BaseLib;
import org.luaj.vm2.lib.OsLib;
import org.luaj.vm2.lib.PackageLib;
import org.luaj.vm2.lib.TableLib;

/**
 * Runs a script as Argo CD's {@code util/lua} does: with the base and table libraries, {@code time} and {@code date}
 * from {@code require("os")}, no string library, and the resource in {@code obj}.
 */
final class LuaSandbox {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private LuaSandbox() {}

    static JsonNode run(String script, JsonNode resource) {
        Globals globals = new Globals();
        globals.load(new BaseLib());
        globals.load(new PackageLib());
        globals.load(new TableLib());
        globals.load(new OsLib() {});
        LuaTable safeOs = new LuaTable();
        safeOs.set("time", globals.get("os").get("time"));
        safeOs.set("date", globals.get("os").get("date"));
        globals.get("package").get("loaded").set("os", safeOs);
        globals.set("os", LuaValue.NIL);
        LoadState.install(globals);
        LuaC.install(globals);
        globals.set("obj", toLua(resource));
        return toJson(globals.load(script).call());
    }

    private static LuaValue toLua(JsonNode node) {
        LuaTable table = new LuaTable();
        return switch (node.getNodeType()) {
            case OBJECT -> {
                node.forEachEntry((name, value) -> table.set(name, toLua(value)));
                yield table;
            }
            case ARRAY -> {
                node.forEach(item -> table.set(table.length() + 1, toLua(item)));
                yield table;
            }
            case BOOLEAN -> LuaValue.valueOf(node.booleanValue());
            case NUMBER -> LuaValue.valueOf(node.doubleValue());
            case STRING -> LuaValue.valueOf(node.textValue());
            default -> LuaValue.NIL;
        };
    }

    private static JsonNode toJson(LuaValue value) {
        return switch (value.type()) {
            case LuaValue.TTABLE -> value.length() > 0 ? toArray(value.checktable()) : toObject(value.checktable());
            case LuaValue.TBOOLEAN -> NODES.booleanNode(value.toboolean());
            case LuaValue.TNUMBER -> NODES.numberNode(value.todouble());
            default -> NODES.textNode(value.checkjstring());
        };
    }

    private static ArrayNode toArray(LuaTable table) {
        ArrayNode array = NODES.arrayNode();
        for (int index = 1; index <= table.length(); index++) {
            array.add(toJson(table.get(index)));
        }
        return array;
    }

    private static ObjectNode toObject(LuaTable table) {
        ObjectNode object = NODES.objectNode();
        for (LuaValue key : table.keys()) {
            object.set(key.checkjstring(), toJson(table.get(key)));
        }
        return object;
    }
}
