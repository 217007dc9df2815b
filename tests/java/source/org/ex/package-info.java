/** Doors and frames. */
package org.ex;
