package io.tablestoresync.api.resolve;

/** A spec fails validation. The message names the field and the fix. */
public final class InvalidSpecException extends RuntimeException {
    private final String field;
    private final String problem;

    public InvalidSpecException(String field, String problem) {
        super(field + ": " + problem);
        this.field = field;
        this.problem = problem;
    }

    /** A path such as {@code spec.fields[2].name}. */
    public String getField() {
        return field;
    }

    public String getProblem() {
        return problem;
    }

    /** The same error, with the field path moved under a SyncSchedule's {@code spec.template}. */
    InvalidSpecException withTemplatePath() {
        return new InvalidSpecException(field.replaceFirst("^spec", "spec.template"), problem);
    }
}
