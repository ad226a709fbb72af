@file:JvmName("KotlinRecipes")

package dev.respite.examples.clients

import dev.respite.Guard
import dev.respite.http.Call
import dev.respite.http.Reply
import dev.respite.okhttp.GuardedOkHttp
import io.ktor.client.HttpClient
import io.ktor.client.engine.okhttp.OkHttp
import io.ktor.client.request.bearerAuth
import io.ktor.client.request.post
import io.ktor.client.request.setBody
import io.ktor.client.statement.bodyAsText
import io.ktor.util.toMap
import java.util.concurrent.CompletableFuture
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.future.await
import kotlinx.coroutines.future.future
import kotlinx.coroutines.supervisorScope
import okhttp3.OkHttpClient

fun ktor(guard: Guard): HttpClient {
    val client = HttpClient(OkHttp) {
        engine { preconfigured = GuardedOkHttp.wrap(guard, OkHttpClient()) }
    }
    return client
}

suspend fun <T> Guard.executeSuspending(call: Call, send: suspend () -> T): T = supervisorScope {
    executeAsync(call) { future { send() } }.await()
}

suspend fun publish(guard: Guard, client: HttpClient, url: String, token: String, text: String): Reply {
    val reply = guard.executeSuspending(Call.of("POST", url).account("42")) {
        val response = client.post(url) { bearerAuth(token); setBody(text) }
        Reply.of(response.status.value, response.headers.toMap(), response.bodyAsText())
    }
    return reply
}

// The tests are in Java, which cannot call a suspending function.

fun unguardedKtor(): HttpClient = HttpClient(OkHttp) { engine { config { retryOnConnectionFailure(false) } } }

fun startPost(client: HttpClient, url: String, token: String): CompletableFuture<String> =
    CoroutineScope(Dispatchers.Default).future { client.post(url) { bearerAuth(token); setBody("Hello") }.bodyAsText() }

fun startPublish(guard: Guard, client: HttpClient, url: String, token: String): CompletableFuture<Reply> =
    CoroutineScope(Dispatchers.Default).future { publish(guard, client, url, token, "Hello") }
