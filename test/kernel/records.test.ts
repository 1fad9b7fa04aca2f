import { expect, it } from "vitest";
import { array, float, int, record, vec3, vec4, writeRecord } from "../../src/kernel/records/declare.js";

it("aligns vectors, and puts a scalar in the lane that a 3-vector leaves", () => {
  const { type, ...offsets } = record({ count: int, center: vec3, radius: float, flag: int });
  expect(offsets).toEqual({ count: 0, center: 16, radius: 28, flag: 32, size: 48 });
  expect(record({ first: int, second: vec4 }, { at: 1024 })).toMatchObject({ first: 1024, second: 1040, size: 32 });
});

it("writes the fields that are given, through arrays of records, and no others", () => {
  const Item = record({ place: vec3, id: int });
  const List = record({ count: int, scale: float, items: array(Item.type, 2) });
  const buffer = new ArrayBuffer(16 + List.size);
  const words = { ints: new Int32Array(buffer).fill(7), floats: new Float32Array(buffer) };
  writeRecord(words, List, 16, { count: 2, unknown: 5, items: [{ id: 8 }, { place: [0, 0, 0], id: true }] });
  expect([...words.ints.subarray(4)]).toEqual([2, 7, 7, 7, 7, 7, 7, 8, 0, 0, 0, 1]);
  expect(() => writeRecord(words, List, 16, { items: [{}, {}, {}] })).toThrow("3 items do not fit in room for 2");
});

it("refuses a record that outgrows its room", () => {
  expect(() => record({ a: vec4, b: int }, { within: 16 })).toThrow("ends at 20, past 16");
});
