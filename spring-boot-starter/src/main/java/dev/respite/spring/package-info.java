/** Guards from YAML, for Spring Boot 3.5 and 4. */
@NullMarked
package dev.respite.spring;

import org.jspecify.annotations.NullMarked;
