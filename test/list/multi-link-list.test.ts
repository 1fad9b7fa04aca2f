import fc from "fast-check";
import { expect, it } from "vitest";
import { ItemLists } from "../../src/list/item-lists.js";
import { MultiLinkList, NO_NODE } from "../../src/list/multi-link-list.js";

/** Follows raw links from the head until they come round to it, as the kernel does. */
function walk(links, head) {
  const nodes = head === NO_NODE ? [] : [head];
  while (nodes.length > 0 && links[nodes.at(-1)] !== head) nodes.push(links[nodes.at(-1)]);
  return nodes;
}

const steps = (...actions) =>
  fc.array(fc.tuple(fc.constantFrom(...actions), fc.nat(2), fc.nat(50)), { maxLength: 200, size: "max" });

it("behaves as one array a slot would, and releases a node when it is in none", () => {
  const check = (script) => {
    const list = new MultiLinkList(3);
    const model = [[], [], []];
    const live = new Set();
    list.onRelease = (node) => expect(live.delete(node)).toBe(true);
    for (const [action, slot, pick] of script) {
      const node = action === "create" ? list.create() : [...live][pick % live.size];
      if (node === undefined) continue;
      expect(live.has(node)).toBe(action !== "create");
      live.add(node);
      if (action === "remove") model[slot] = model[slot].filter((other) => other !== node);
      else if (!model[slot].includes(node)) model[slot].push(node);
      list.slots[slot][action === "remove" ? "remove" : "append"](node);
    }
    expect(live).toEqual(new Set(model.flat()));
    list.slots.forEach(({ next, prev, head, size }, slot) => {
      expect([size, ...walk(next, head)]).toEqual([model[slot].length, ...model[slot]]);
      expect(walk(prev, head).slice(1)).toEqual(model[slot].slice(1).reverse());
    });
  };
  fc.assert(fc.property(steps("create", "append", "remove", "remove"), check), { seed: 1 });
});

it("lets the node being visited be removed", () => {
  const list = new MultiLinkList(1);
  const [slot] = list.slots;
  for (let count = 0; count < 5; count++) slot.append(list.create());
  const visited = Array.from(slot, (node) => {
    if (node % 2 === 0) slot.remove(node);
    return node;
  });
  expect(visited).toEqual([0, 1, 2, 3, 4]);
  expect([...slot]).toEqual([1, 3]);
});

it("keeps its links in shared memory, and does not outgrow it", () => {
  const memory = new SharedArrayBuffer(4 * 2 * 2 * 3);
  const list = new MultiLinkList(2, new Int32Array(memory));
  const [a, b, c] = [list.create(), list.create(), list.create()];
  for (const node of [c, a, b]) list.slots[1].append(node);
  expect(walk(new Int32Array(memory).subarray(6, 9), c)).toEqual([c, a, b]);
  expect(() => list.create()).toThrow("the list is full at 3 nodes");
});

it("keeps items in named slots as one set a slot would", () => {
  const check = (script) => {
    const names = ["all", "visible", "reflective"];
    const lists = new ItemLists(names);
    const model = names.map(() => new Set());
    for (const [action, slot, item] of script) {
      if (action === "release") lists.release(item);
      else lists[action](names[slot], item);
      if (action === "link") model[slot].add(item);
      if (action === "unlink") model[slot].delete(item);
      if (action === "clear") model[slot].clear();
      if (action === "release") for (const set of model) set.delete(item);
    }
    expect(names.map((name) => lists.items(name))).toEqual(model.map((set) => [...set]));
  };
  fc.assert(fc.property(steps(...Array(12).fill("link"), "unlink", "unlink", "release", "clear"), check), { seed: 1 });
});
