package org.ex.parts;

/** What a door turns on. */
public interface Hinge {
    /** Holds it together. */
    <T> void pin(T... pins);

    /** Greases it by amount. */
    <T extends Number> void grease(T what);

    /** Greases it by brand. */
    <T extends CharSequence> void grease(T what);
}
