// SSH's parting message, whose text `ssh` prints. ssh2 can send it only with no text.
import type { Connection as Client } from "ssh2";

const SSH_MSG_DISCONNECT = 1;
const BY_APPLICATION = 11;

/** As RFC 4253 lays it out: type, reason, text, and no language. */
function payloadOf(message: string): Buffer {
  const text = Buffer.from(message);
  const payload = Buffer.alloc(13 + text.length);
  payload[0] = SSH_MSG_DISCONNECT;
  payload.writeUInt32BE(BY_APPLICATION, 1);
  payload.writeUInt32BE(text.length, 5);
  payload.set(text, 9);
  return payload;
}

/** For before there are keys: the two lengths, the payload, and padding to 8 bytes. */
export function plainDisconnect(message: string): Buffer {
  const payload = payloadOf(message);
  const packet = Buffer.alloc(8 * Math.ceil((5 + payload.length + 4) / 8));
  packet.writeUInt32BE(packet.length - 4, 0);
  packet[4] = packet.length - 5 - payload.length;
  packet.set(payload, 5);
  return packet;
}

/** The private parts of ssh2 that its own `disconnect` uses. */
interface Protocol {
  readonly _cipher: { encrypt(packet: Buffer): void };
  readonly _packetRW: {
    readonly write: {
      readonly allocStartKEX: number;
      alloc(length: number, amidKeyExchange: true): Buffer;
      finalize(packet: Buffer, amidKeyExchange: true): Buffer;
    };
  };
}

/** Sends it with the client's current keys and compression. */
export function sendDisconnect(client: Client, message: string): void {
  try {
    const { _cipher, _packetRW } = (client as unknown as { _protocol: Protocol })._protocol;
    const payload = payloadOf(message);
    const start = _packetRW.write.allocStartKEX;
    const packet = _packetRW.write.alloc(payload.length, true);
    packet.set(payload, start);
    _cipher.encrypt(_packetRW.write.finalize(packet, true));
  } catch {
    // A release of ssh2 with other private parts is to cost the text, not the server.
    client.end();
  }
}
