/** The recipes of docs/clients.md that need an SDK. The tests of this module run them. */
@NullMarked
package dev.respite.examples.clients;

import org.jspecify.annotations.NullMarked;
