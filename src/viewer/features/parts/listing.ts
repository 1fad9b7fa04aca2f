import { Memo, Memos } from "../../../memo/memo.js";
import { type Branch, labelOf, type PartTree } from "../../../scene/part-tree.js";
import { searchAmong, type TextSearch } from "../../text/search.js";

const searches = new Memos<PartTree, TextSearch<Branch>>();

/** Which branches of a tree a list shows: those that a search finds, or else all but the insides of closed assemblies. */
export class Listing {
  search = "";
  #closed: ReadonlySet<Branch> = new Set();
  readonly #rows = new Memo<{ rows: Branch[]; found: Branch[] }>();

  /** `found` are the rows that match the search. The other rows are the assemblies that those lie in. */
  of(tree: PartTree): { readonly rows: readonly Branch[]; readonly found: readonly Branch[] } {
    return this.#rows.of([tree, this.search, this.#closed], () =>
      this.search ? searched(tree, this.search) : { rows: this.#opened(tree), found: [] },
    );
  }

  isClosed(branch: Branch): boolean {
    return this.search === "" && this.#closed.has(branch);
  }

  toggle(assembly: Branch): void {
    const closed = new Set(this.#closed);
    if (!closed.delete(assembly)) closed.add(assembly);
    this.#closed = closed;
  }

  /** Opens the assemblies that a branch lies in. */
  reveal({ parent }: Branch): void {
    for (let outer = parent; outer; outer = outer.parent) if (this.isClosed(outer)) this.toggle(outer);
  }

  #opened({ branches }: PartTree): Branch[] {
    const rows: Branch[] = [];
    for (let at = 0; at < branches.length; at = this.#closed.has(branches[at]) ? branches[at].end : at + 1) {
      rows.push(branches[at]);
    }
    return rows;
  }
}

function searched(tree: PartTree, search: string): { rows: Branch[]; found: Branch[] } {
  const find = searches.of(tree, [], () => searchAmong(tree.branches, labelOf));
  const [found, isListed] = [find(search), new Uint8Array(tree.branches.length)];
  for (const branch of found) {
    for (let step: Branch | undefined = branch; step && !isListed[step.start]; step = step.parent) {
      isListed[step.start] = 1;
    }
  }
  return { rows: tree.branches.filter((_, at) => isListed[at]), found };
}
