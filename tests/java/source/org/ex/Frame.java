package org.ex;

import org.ex.parts.Hinge;

/** What holds a door. */
public abstract class Frame extends Timber {
    /** The height. */
    protected int height;

    /** Hangs it on a hinge. */
    public void hang(Hinge hinge) {}

    /** The part underfoot. */
    public interface Sill {}
}

/** Not public, so Javadoc lists its members as those of its subclass. */
class Timber {
    /** Oils it. */
    public void _oil$all() {}
}
