const SSH_MSG_DISCONNECT = 1;
const BY_APPLICATION = 11;

/**
 * SSH's parting message, whose text `ssh` prints, for before there are keys. RFC 4253 lays the packet out as: its length,
 * the padding's length, the type, a reason, the text, a language (none here), and padding to 8 bytes.
 */
export function plainDisconnect(message: string): Buffer {
  const text = Buffer.from(message);
  const unpadded = 18 + text.length;
  const packet = Buffer.alloc(8 * Math.ceil((unpadded + 4) / 8));
  packet.writeUInt32BE(packet.length - 4, 0);
  packet[4] = packet.length - unpadded;
  packet[5] = SSH_MSG_DISCONNECT;
  packet.writeUInt32BE(BY_APPLICATION, 6);
  packet.writeUInt32BE(text.length, 10);
  packet.set(text, 14);
  return packet;
}
