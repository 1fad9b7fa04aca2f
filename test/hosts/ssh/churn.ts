import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { queryObjects } from "node:v8";
import ssh2 from "ssh2";
import { listInputs } from "../../../src/hosts/inputs.js";
import { Exhibit } from "../../../src/hosts/ssh/exhibit.js";
import { DEFAULT_LIMITS } from "../../../src/hosts/ssh/limits.js";
import { Connection } from "../../../src/hosts/ssh/transport/connection.js";
import { runTransport } from "../../../src/hosts/ssh/transport/transport.js";
import { runVisits } from "../../../src/hosts/ssh/visits.js";
import { Renderer } from "../../../src/render/renderer.js";
import { Terminal } from "../../../src/terminal/terminal.js";
import { Viewer } from "../../../src/viewer/viewer.js";
import { logIn, visit } from "./clients.js";

/** A server that shows the cube, with both its halves on this thread, where what they hold can be counted. */
export async function serveHere() {
  const [cube] = await listInputs(["cube"]);
  const exhibit = new Exhibit(new Renderer(), {});
  await exhibit.add(cube, { warn() {}, progress() {} });
  const { port1, port2 } = new MessageChannel();
  const hostKey = ssh2.utils.generateKeyPairSync("ed25519").private;
  const stopped = runTransport(port2, { host: "127.0.0.1", port: 0, hostKey, limits: DEFAULT_LIMITS });
  const server = await runVisits(port1, stopped, { exhibit, idleTimeout: 600, log() {} });
  const close = async () => {
    server.close();
    await stopped;
    port1.close();
  };
  return { port: server.ports.ssh, close };
}

async function watch(port) {
  const sock = connect(port, "127.0.0.1");
  const visitor = await visit(port, { sock });
  visitor.channel.write("i");
  while (visitor.frames < 4) await once(visitor.channel, "data");
  return { ...visitor, sock };
}

const ENDINGS = [
  async function quits(port) {
    const { channel, client, closed } = await watch(port);
    channel.write("\x03");
    await closed;
    client.end();
  },
  async function isCutOff(port) {
    (await watch(port)).sock.resetAndDestroy();
  },
  async function hangsUp(port) {
    (await watch(port)).client.end();
  },
  async function closesAmidKeys(port) {
    const { channel, client, closed } = await watch(port);
    channel.write("\x1b[C".repeat(2000));
    channel.close();
    await closed;
    client.end();
  },
  async function opensNothing(port) {
    (await logIn(port)).destroy();
  },
];

/** Visits that end in each of the ways above by turns, several at a time. */
export async function churn(port, visits) {
  let started = 0;
  const visitor = async () => {
    while (started < visits) await ENDINGS[started++ % ENDINGS.length](port);
  };
  await Promise.all(Array.from({ length: 8 }, visitor));
}

/** How many of the objects that make up a visit survive a full garbage collection. */
export const remains = () =>
  [Connection, Terminal, Viewer].reduce((sum, kind) => sum + queryObjects(kind, { format: "count" }), 0);

/** What the process holds, once no connection is left. */
export async function holdings() {
  const count = (kind) => process.getActiveResourcesInfo().filter((resource) => resource === kind).length;
  while (count("TCPSocketWrap") > 0) await sleep(20);
  await sleep(100);
  const listeners = process.eventNames().reduce((sum, name) => sum + process.listenerCount(name), 0);
  return { timers: count("Timeout"), listeners };
}
