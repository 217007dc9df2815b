package org.ex;

/** Anything with a lock. */
public interface Lockable {
    /** Locks it. */
    void lock();

    /** Unlocks it. */
    default void unlock() {}
}
