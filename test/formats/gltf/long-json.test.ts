import fc from "fast-check";
import { expect, it } from "vitest";
import { parseLongJson } from "../../../src/formats/gltf/long-json.js";
import { finishSteps } from "../../../src/threads/steps.js";

const parsed = (text, bytesAStep) => finishSteps(parseLongJson(Buffer.from(text), bytesAStep));

it("gives what JSON.parse does, wherever it cuts", () => {
  const word = fc.string({ unit: fc.constantFrom(...'a1é,[]{}":\\') });
  const objects = fc.dictionary(word, fc.oneof(fc.array(fc.oneof(word, fc.jsonValue())), fc.jsonValue(), word));
  fc.assert(
    fc.property(objects, fc.integer({ min: 1, max: 40 }), fc.constantFrom(0, 2), (object, bytesAStep, indent) => {
      const text = JSON.stringify(object, undefined, indent);
      expect(JSON.stringify(parsed(text, bytesAStep))).toBe(JSON.stringify(JSON.parse(text)));
    }),
    { seed: 1 },
  );
});

it("pauses within a list, and gives up on a text that is cut short", () => {
  expect([...parseLongJson(Buffer.from('{"a":[1,2,3]}'), 1)]).toHaveLength(2);
  expect(parsed('{"a":[1,2,3', 1)).toBeUndefined();
});
