/** In place of a node: the head of an empty list, and the links of a node that is not in the list. */
export const NO_NODE = -1;

/**
 * Circular doubly linked lists that share their nodes. A node is an index, with one `prev` and one `next`
 * for each slot, so it can be in every list at once and linking allocates nothing.
 *
 *   links:  | next, slot 0 | prev, slot 0 | next, slot 1 | prev, slot 1 | ...   each `capacity` long
 */
export class MultiLinkList {
  readonly slots: readonly SlotList[];
  /** Called when a node leaves the last list that it was in. Its index is then free for reuse. */
  onRelease: ((node: number) => void) | undefined;
  #memberships: Uint8Array;
  #created = 0;
  readonly #released: number[] = [];
  readonly #canGrow: boolean;

  /** Given `links`, which may be shared with other threads, the list lives there and cannot outgrow it. */
  constructor(slotCount: number, links?: Int32Array) {
    this.#canGrow = !links;
    this.#memberships = new Uint8Array(links ? Math.floor(links.length / (2 * slotCount)) : 16);
    this.slots = Array.from({ length: slotCount }, () => new SlotList((node, change) => this.#count(node, change)));
    this.#moveTo(links ?? new Int32Array(2 * slotCount * this.capacity));
  }

  get capacity(): number {
    return this.#memberships.length;
  }

  /** A node that is in no list yet. */
  create(): number {
    const reused = this.#released.pop();
    if (reused !== undefined) return reused;
    if (this.#created === this.capacity) this.#grow();
    return this.#created++;
  }

  #count(node: number, change: number): void {
    this.#memberships[node] += change;
    if (this.#memberships[node] > 0) return;
    this.#released.push(node);
    this.onRelease?.(node);
  }

  #grow(): void {
    if (!this.#canGrow) throw new RangeError(`the list is full at ${this.capacity} nodes`);
    const memberships = new Uint8Array(2 * this.capacity);
    memberships.set(this.#memberships);
    this.#memberships = memberships;
    this.#moveTo(new Int32Array(2 * this.slots.length * this.capacity));
  }

  #moveTo(links: Int32Array): void {
    links.fill(NO_NODE);
    const part = (index: number): Int32Array => links.subarray(index * this.capacity, (index + 1) * this.capacity);
    this.slots.forEach((slot, index) => {
      const [next, prev] = [part(2 * index), part(2 * index + 1)];
      next.set(slot.next);
      prev.set(slot.prev);
      [slot.next, slot.prev] = [next, prev];
    });
  }
}

/** The manager of one slot. It never touches the links of another. */
export class SlotList {
  next: Int32Array = new Int32Array();
  prev: Int32Array = new Int32Array();
  head = NO_NODE;
  size = 0;
  readonly #onMembership: (node: number, change: number) => void;

  constructor(onMembership: (node: number, change: number) => void) {
    this.#onMembership = onMembership;
  }

  has(node: number): boolean {
    return this.next[node] !== NO_NODE;
  }

  /** Does nothing if the node is in this list already. */
  append(node: number): void {
    if (this.has(node)) return;
    const { next, prev } = this;
    if (this.size++ === 0) this.head = prev[node] = node;
    const tail = prev[this.head];
    next[tail] = prev[this.head] = node;
    prev[node] = tail;
    next[node] = this.head;
    this.#onMembership(node, 1);
  }

  remove(node: number): void {
    if (!this.has(node)) return;
    const { next, prev } = this;
    if (--this.size === 0) this.head = NO_NODE;
    else if (this.head === node) this.head = next[node];
    next[prev[node]] = next[node];
    prev[next[node]] = prev[node];
    next[node] = prev[node] = NO_NODE;
    this.#onMembership(node, -1);
  }

  clear(): void {
    const { next, prev } = this;
    for (let node = this.head; this.size > 0; this.size--) {
      const following = next[node];
      next[node] = prev[node] = NO_NODE;
      this.#onMembership(node, -1);
      node = following;
    }
    this.head = NO_NODE;
  }

  /** The node being visited may be removed on the way. */
  *[Symbol.iterator](): Generator<number> {
    for (let left = this.size, node = this.head; left > 0; left--) {
      const following = this.next[node];
      yield node;
      node = following;
    }
  }
}
