import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import ssh2 from "ssh2";
import { listInputs } from "../../../src/hosts/inputs.js";
import { DEFAULT_LIMITS } from "../../../src/hosts/ssh/limits.js";
import { SshServer } from "../../../src/hosts/ssh/server.js";
import { Renderer } from "../../../src/render/renderer.js";
import { logIn, visit } from "./clients.js";

/** A server in this process, showing the cube. */
export async function serveHere() {
  const [cube] = await listInputs(["cube"]);
  const scene = await cube.open({ warn() {}, progress() {} });
  const server = new SshServer({
    renderer: new Renderer(),
    sources: [{ name: "cube", open: async () => scene }],
    settings: {},
    hostKey: { text: Buffer.from(ssh2.utils.generateKeyPairSync("ed25519").private), fingerprint: "" },
    limits: DEFAULT_LIMITS,
    log() {},
  });
  return { server, port: await server.listen("127.0.0.1", 0) };
}

async function watch(port) {
  const sock = connect(port, "127.0.0.1");
  const visitor = await visit(port, { sock });
  visitor.channel.write("?");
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

/** What the process holds, once no connection is left. */
export async function holdings() {
  const count = (kind) => process.getActiveResourcesInfo().filter((resource) => resource === kind).length;
  while (count("TCPSocketWrap") > 0) await sleep(20);
  await sleep(100);
  const listeners = process.eventNames().reduce((sum, name) => sum + process.listenerCount(name), 0);
  return { timers: count("Timeout"), listeners };
}
