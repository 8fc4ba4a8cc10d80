package io.tablestoresync.worker.app.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;

/** An output stream shared by log lines and a status that is redrawn in place below them. */
public final class Console {
    public static final Console STANDARD_ERROR = new Console(System.err);

    private static final String CURSOR_UP = "\033[A";
    private static final String ERASE_BELOW = "\r\033[J";

    private final PrintStream out;
    private String status = "";

    public Console(PrintStream out) {
        this.out = out;
    }

    public synchronized void printLine(String line) {
        redraw(line + "\n", status);
    }

    /** Requires a terminal that is wider than each line of {@code newStatus}. An empty string erases the status. */
    public synchronized void setStatus(String newStatus) {
        redraw("", newStatus);
    }

    private void redraw(String permanentText, String newStatus) {
        String erase =
                status.isEmpty() ? "" : CURSOR_UP.repeat((int) status.lines().count() - 1) + ERASE_BELOW;
        out.writeBytes((erase + permanentText + newStatus).getBytes(UTF_8));
        out.flush();
        status = newStatus;
    }
}
