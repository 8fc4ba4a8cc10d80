package io.tablestoresync.api.spec;

/** Patterns that the CRD schemas and the offline validation share. */
public final class NamePatterns {
    public static final String INSTANCE = "^[A-Za-z][A-Za-z0-9-]{1,14}[A-Za-z0-9]$";
    public static final String REGION = "^[a-z][a-z0-9-]{1,62}$";
    public static final String RESOURCE = "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$";
    public static final String SECRET_KEY = "^[.]?[-_a-zA-Z0-9][-._a-zA-Z0-9]*$";
    public static final String TABLE = "^[A-Za-z_][A-Za-z0-9_]{0,254}$";
    public static final String TABLE_WITH_PARAMETERS = "^[A-Za-z_$][A-Za-z0-9_${}]{0,254}$";
    public static final String KEY_COLUMN = TABLE;

    /** The rule for wide tables. Time series tables are stricter, but a spec does not state the table kind. */
    public static final String FIELD = "[^#\\p{Cntrl}]\\P{Cntrl}{0,254}";

    public static final String TAG = "^[!-~&&[^\"=]]{1,255}$";
    public static final String TAG_VALUE = "[^\"=]{1,512}";
    public static final String PARAMETER = "^[A-Za-z_][A-Za-z0-9_]{0,31}$";
    public static final String DURATION = "^([0-9]{1,9}(ms|s|m|h|d)){1,5}$";

    public static final String ROLE_ARN = "^acs:ram::[0-9]{1,32}:role/[A-Za-z0-9._-]{1,64}$";
    public static final int MAX_EXPRESSION_LENGTH = 4096;

    private NamePatterns() {}
}
