/** What Spring's blocking and reactive clients share: their builders, replies and redirects. */
@NullMarked
package dev.respite.spring.internal.clients;

import org.jspecify.annotations.NullMarked;
