// Starts Bluesky's own server (a PDS) with its rate limits on, and its data in the directory given as the argument.
// Every service that it calls is on 127.0.0.1 too. Prints "READY <server> <refusals>", and ends when stdin closes.
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import http from 'node:http'
import net from 'node:net'
import { join } from 'node:path'
import { PDS } from '@atproto/pds'
import plc from '@did-plc/server'

const HOST = '127.0.0.1'
const data = process.argv[2]
process.stdin.on('end', () => process.exit(0)).resume()

const urlOf = (server) => `http://${HOST}:${server.address().port}`
const secret = () => randomBytes(32).toString('hex')

// Both servers would listen on every interface, and have no setting for that.
function keepOnLoopback(app) {
  const listen = app.listen.bind(app)
  app.listen = (port) => listen(port, HOST)
}

async function serve(body) {
  const server = http.createServer((_, res) => res.writeHead(200, { 'content-type': 'application/json' }).end(body()))
  await once(server.listen(0, HOST), 'listening')
  return urlOf(server)
}

// The server writes its own port into each account's identity, so it must know it before it listens.
async function freePort() {
  const server = net.createServer()
  await once(server.listen(0, HOST), 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

const directory = plc.PlcServer.create({ db: plc.Database.mock(), port: 0 })
keepOnLoopback(directory.app)
const standIn = await serve(() => '{}')

const pds = await PDS.fromEnv({
  port: await freePort(),
  hostname: 'localhost',
  devMode: true,
  inviteRequired: false,
  rateLimitsEnabled: true,
  dataDirectory: data,
  blobstoreDiskLocation: join(data, 'blobs'),
  didPlcUrl: urlOf(await directory.start()),
  crawlers: [],
  serviceHandleDomains: ['.test'],
  lexiconDidAuthority: 'did:example:lexicon',
  bskyAppViewUrl: standIn,
  bskyAppViewDid: 'did:example:appview',
  modServiceUrl: standIn,
  modServiceDid: 'did:example:mod',
  reportServiceUrl: standIn,
  reportServiceDid: 'did:example:report',
  jwtSecret: secret(),
  adminPassword: secret(),
  dpopSecret: secret(),
  plcRotationKeyK256PrivateKeyHex: secret(),
})
keepOnLoopback(pds.app)
const server = await pds.start()

// Counted here, so that a refusal which the client retried and hid still shows.
let refusals = 0
server.on('request', (_, res) => res.on('finish', () => (refusals += res.statusCode === 429 ? 1 : 0)))

console.log(`READY ${urlOf(server)} ${await serve(() => String(refusals))}`)
