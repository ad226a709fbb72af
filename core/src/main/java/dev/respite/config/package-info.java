/** Apps, rules and platforms from YAML, without Spring. */
@NullMarked
package dev.respite.config;

import org.jspecify.annotations.NullMarked;
