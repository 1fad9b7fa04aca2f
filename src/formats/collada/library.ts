import { unescape as unescapeUrl } from "node:querystring";
import type { Omissions } from "../omissions.js";
import type { XmlNode } from "../xml/document.js";

/** A file's elements by their ids, and what has been left out of them. */
export class Library {
  readonly #byId = new Map<string, XmlNode>();

  constructor(
    root: XmlNode,
    readonly omissions: Omissions,
  ) {
    // Ids should be unique, but exporters give one to a node, its geometry and its material alike.
    for (const node of root.descendants()) {
      const id = node.attribute("id");
      if (id && !this.#byId.has(`${node.name} ${id}`)) this.#byId.set(`${node.name} ${id}`, node);
    }
  }

  /** The element of a kind that an address such as `#wheel` names. Some exporters leave out the `#`. */
  find(kind: string, address = ""): XmlNode | undefined {
    const id = address.replace(/^#/, "");
    return this.#byId.get(`${kind} ${id}`) ?? this.#byId.get(`${kind} ${unescapeUrl(id)}`);
  }
}

export const nameOf = (node: XmlNode): string => node.attribute("name") || node.attribute("id") || "";
