package org.ex;

import java.util.List;
import java.util.Map;

/**
 * A door that takes a <b>key</b>.
 *
 * <p>See {@link Frame} for what holds it.
 *
 * @param <K> the key
 */
@Namespace("house::entry")
public class Door<K extends Number> extends Frame implements Lockable {
    /** The usual width. */
    public static final int WIDTH = 90;

    /** Makes a shut door. */
    public Door() {}

    /** Makes a door of any width. */
    public Door(int width) {}

    /** Opens it fully. */
    public void open() {}

    /**
     * Opens it by {@code degrees < 180}.
     *
     * @param degrees how far
     * @return whether it moved
     * @throws IllegalStateException if it is locked
     */
    public boolean open(int degrees) { return true; }

    /** Opens it with a key. */
    public void open(K key, Map<String, List<K>> log) {}

    /** Nails notes to it. */
    public void put(byte[] nails, String... notes) {}

    /** Says whether it is open. */
    public boolean isOpen() { return true; }

    /** Fits a handle. */
    public <T> T fit(Handle handle, T[][] screws) { return null; }

    /**
     * Shuts it loudly.
     *
     * @deprecated Use {@link #open(int)} with 0.
     */
    @Deprecated
    public void slam() {}

    /** Locks it. */
    public void lock() {}

    /** What one pulls. */
    public static class Handle {
        /** Makes one. */
        public Handle(State state) {}
    }

    /** How a door stands. */
    public enum State {
        /** Not quite shut. */
        AJAR,
        SHUT
    }
}
