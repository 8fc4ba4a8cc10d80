package io.tablestoresync.api.resource;

/** The API group, version and category of the custom resources. */
public final class Api {
    public static final String GROUP = "tablestoresync.io";
    public static final String VERSION = "v1alpha1";
    public static final String CATEGORY = "tablestore";

    private Api() {}
}
