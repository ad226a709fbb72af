/** Meters, health and the Actuator endpoint. */
@NullMarked
package dev.respite.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
