package io.tablestoresync.emulator.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;

import com.google.common.hash.Hashing;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/** A namespace of tables. */
public final class Instance {

    private final String name;
    private final Map<String, Table> tables = new ConcurrentSkipListMap<>();
    private final AtomicLong lastCreationMicros = new AtomicLong();
    private final TableOperationLimiter rateLimiter = new TableOperationLimiter();
    private final Set<String> discardingTableNames = ConcurrentHashMap.newKeySet();

    Instance(String name) {
        this.name = name;
    }

    public String getName() {
        return name;
    }

    /** A wide table created with one of these names discards its rows, so a benchmark can recreate its target. */
    public Set<String> getDiscardingTableNames() {
        return discardingTableNames;
    }

    public TableOperationLimiter getRateLimiter() {
        return rateLimiter;
    }

    /** Returns a creation time that is unique among the tables and streams of this instance. */
    public long newCreationMicros(long nowMicros) {
        return lastCreationMicros.updateAndGet(last -> Math.max(last + 1, nowMicros));
    }

    public TableIdentity newIdentity(String table, long nowMicros, Instant readyAt) {
        long createdMicros = newCreationMicros(nowMicros);
        long salt = Hashing.farmHashFingerprint64()
                .hashString(name + "/" + table, UTF_8)
                .asLong();
        return new TableIdentity(table, createdMicros, readyAt, salt);
    }

    synchronized void addTable(Table table, int quota) {
        String tableName = table.getIdentity().name();
        createIfAvailable(table.getAllNames(), table.getSlotCount(), quota, () -> tables.put(tableName, table));
    }

    /** Runs {@code creation} if {@code names} are unused and {@code slots} fit within {@code quota}. */
    synchronized void createIfAvailable(List<String> names, int slots, int quota, Runnable creation) {
        Set<String> usedNames = tables.values().stream()
                .flatMap(table -> table.getAllNames().stream())
                .collect(toCollection(HashSet::new));
        if (!names.stream().allMatch(usedNames::add)) {
            throw new ServiceException(409, "OTSObjectAlreadyExist", "Requested table already exists.");
        }
        if (tables.values().stream().mapToInt(Table::getSlotCount).sum() + slots > quota) {
            throw new ServiceException(403, "OTSQuotaExhausted", "Number of tables exceeds the quota:" + quota + ".");
        }
        creation.run();
    }

    public synchronized void removeTable(String table, Class<? extends Table> kind) {
        tables.remove(getTable(table, kind).getIdentity().name());
    }

    public <T extends Table> T getTable(String table, Class<T> kind) {
        return findTable(table, kind).orElseThrow(ServiceException::noSuchTable);
    }

    public <T extends Table> Optional<T> findTable(String table, Class<T> kind) {
        return Optional.ofNullable(tables.get(table)).filter(kind::isInstance).map(kind::cast);
    }

    /** Finds the table of type {@code kind} that has an index named {@code index}. */
    public <T extends Table> Optional<T> findIndexOwner(String index, Class<T> kind) {
        return listTables(kind).stream()
                .filter(table -> table.getIndexNames().contains(index))
                .findAny();
    }

    public <T extends Table> List<T> listTables(Class<T> kind) {
        return tables.values().stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
