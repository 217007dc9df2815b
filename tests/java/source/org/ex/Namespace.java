package org.ex;

import java.lang.annotation.Documented;

/** The C++ namespace of a binding. */
@Documented
public @interface Namespace {
    /** The name. */
    String value();
}
