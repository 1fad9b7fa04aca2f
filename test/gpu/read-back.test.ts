import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, it } from "vitest";
import { receiveBytes, sendBytes } from "../../src/gpu/read-back.js";

it("gives each call its own bytes, wherever the pipe cuts them", async () => {
  const runs = fc.array(fc.uint8Array({ minLength: 1, maxLength: 40 }), { minLength: 1 });
  const arrivesWhole = async (sent, step) => {
    const [writing, reading] = [new PassThrough(), new PassThrough()];
    for (const [id, bytes] of sent.entries()) await sendBytes(writing, id, bytes);
    const [all, received] = [await buffer(writing.end()), sent.map(() => [])];
    receiveBytes(reading, (id, piece) => received[id].push(...piece));
    for (let at = 0; at < all.length; at += step) reading.emit("data", all.subarray(at, at + step));
    expect(received).toEqual(sent.map((bytes) => [...bytes]));
  };
  await fc.assert(fc.asyncProperty(runs, fc.integer({ min: 1, max: 60 }), arrivesWhole), { seed: 1 });
});
