import { MultiLinkList, type SlotList } from "./multi-link-list.js";

/** A multi-link list with named slots, whose nodes carry items. */
export class ItemLists<Item, Slot extends string> {
  readonly #list: MultiLinkList;
  readonly #names: readonly Slot[];
  readonly #items: (Item | undefined)[] = [];
  readonly #nodes = new Map<Item, number>();
  /** The one after the node that was linked last. */
  #nextNode = 0;

  constructor(slots: readonly Slot[]) {
    this.#names = slots;
    this.#list = new MultiLinkList(slots.length);
    this.#list.onRelease = (node) => {
      this.#nodes.delete(this.#items[node] as Item);
      this.#items[node] = undefined;
    };
  }

  link(slot: Slot, item: Item): void {
    // Items are mostly linked in the order of their nodes, and a large map is slow to search.
    let node = this.#items[this.#nextNode] === item ? this.#nextNode : this.#nodes.get(item);
    if (node === undefined) {
      node = this.#list.create();
      this.#nodes.set(item, node);
      this.#items[node] = item;
    }
    this.#nextNode = node + 1;
    this.#slot(slot).append(node);
  }

  unlink(slot: Slot, item: Item): void {
    const node = this.#nodes.get(item);
    if (node !== undefined) this.#slot(slot).remove(node);
  }

  /** Unlinks the item from every slot, which releases its node. */
  release(item: Item): void {
    for (const slot of this.#names) this.unlink(slot, item);
  }

  clear(slot: Slot): void {
    this.#slot(slot).clear();
  }

  items(slot: Slot): Item[] {
    const { head, next, size } = this.#slot(slot);
    const items: Item[] = [];
    for (let node = head; items.length < size; node = next[node]) items.push(this.#items[node] as Item);
    return items;
  }

  #slot(name: Slot): SlotList {
    return this.#list.slots[this.#names.indexOf(name)];
  }
}
