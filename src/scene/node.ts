import { booleanFrom, checkSettings, wrongArgument } from "../arguments/check.js";
import type { Sphere } from "../math/bounds.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import { TRANSFORM_SETTINGS, Transform, type TransformChanges } from "../math/transform.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";

export interface NodeSettings extends TransformChanges {
  readonly name?: string;
  readonly visible?: boolean;
}

export const NODE_SETTINGS: readonly (keyof NodeSettings)[] = [...TRANSFORM_SETTINGS, "name", "visible"];

/** Where a node is in the world. A new one is made only when the node or an ancestor has moved. */
export class Placement {
  #normalMatrix: Mat4 | undefined;

  constructor(
    readonly matrix: Mat4,
    readonly inverse: Mat4,
  ) {}

  /** The inverse transpose, which keeps normals at right angles to a stretched surface. */
  get normalMatrix(): Mat4 {
    this.#normalMatrix ??= mat4.transpose(this.inverse);
    return this.#normalMatrix;
  }

  get position(): Vec3 {
    return mat4.column(this.matrix, 3);
  }

  /** Along the world's axes. */
  movedBy(offset: Vec3 | undefined): Placement {
    if (!offset) return this;
    return new Placement(mat4.thenMoved(this.matrix, offset), mat4.firstMoved(this.inverse, vec3.scale(offset, -1)));
  }
}

export const AT_ORIGIN = new Placement(mat4.IDENTITY, mat4.IDENTITY);

/** Takes the unit sphere to this one. */
export function placementOfSphere({ center, radius }: Sphere): Placement {
  return new Placement(
    mat4.scaledAndMoved(mat4.IDENTITY, [radius, radius, radius], center),
    mat4.movedBackAndScaled(mat4.IDENTITY, [1 / radius, 1 / radius, 1 / radius], center),
  );
}

/** Remembers where a transform puts a node, until the transform changes or the node's parent moves. */
export class PlacementCache {
  #version = 0;
  #above = AT_ORIGIN;
  #placement = AT_ORIGIN;

  of(transform: Transform, above: Placement): Placement {
    if (this.#version !== transform.version || this.#above !== above) {
      const { matrix, inverse } = transform;
      this.#placement =
        above === AT_ORIGIN
          ? new Placement(matrix, inverse)
          : new Placement(mat4.multiply(above.matrix, matrix), mat4.multiply(inverse, above.inverse));
      this.#version = transform.version;
      this.#above = above;
    }
    return this.#placement;
  }
}

/** Something with a place in the scene's tree. By itself it is a group. */
export class SceneNode {
  name: string;
  readonly transform: Transform = new Transform(this);
  /** Grows when it or anything below it changes: its place, visibility, mesh, materials or children. */
  edits = 0;
  /** The same, but not for a mere move. */
  reshapings = 0;
  #visible = true;
  #parent: SceneNode | undefined;
  /** These are made when first needed, since most nodes of a crowded scene have no children or never move. */
  #children: Set<SceneNode> | undefined;
  #placement: PlacementCache | undefined;

  constructor(settings: NodeSettings = {}) {
    checkSettings(settings, "a node", NODE_SETTINGS);
    const { name, visible, ...place } = settings;
    this.name = name ?? "";
    this.#visible = booleanFrom(visible ?? true, "visible");
    this.transform.set(place);
  }

  /** If false, neither it nor anything below it is drawn, gives light, or has a view fitted to it. */
  get visible(): boolean {
    return this.#visible;
  }

  set visible(visible: boolean) {
    if (visible === this.#visible) return;
    this.#visible = visible;
    this.countEdit();
    this.visibilityChanged();
  }

  /** Whether it and all above it are visible. */
  get isShown(): boolean {
    for (let node: SceneNode | undefined = this; node; node = node.#parent) if (!node.#visible) return false;
    return true;
  }

  get parent(): SceneNode | undefined {
    return this.#parent;
  }

  get children(): ReadonlySet<SceneNode> {
    this.#children ??= new Set();
    return this.#children;
  }

  /** Takes the child from its old parent, if it had one, and returns it. */
  add<Child extends SceneNode>(child: Child): Child {
    if (!(child instanceof SceneNode)) throw wrongArgument("child", "a SceneObject, Light, Camera or SceneNode", child);
    for (let above: SceneNode | undefined = this; above; above = above.#parent) {
      if (above === child) throw new Error("a node cannot contain itself");
    }
    child.detach();
    child.#parent = this;
    this.#children ??= new Set();
    this.#children.add(child);
    this.descendantsChanged(child, true);
    return child;
  }

  detach(): void {
    const parent = this.#parent;
    if (!parent) return;
    parent.#children?.delete(this);
    this.#parent = undefined;
    parent.descendantsChanged(this, false);
  }

  /** This node and all below it, parents first. */
  subtree(): SceneNode[] {
    const nodes: SceneNode[] = [this];
    for (const node of nodes) for (const child of node.#children ?? []) nodes.push(child);
    return nodes;
  }

  get world(): Placement {
    const above = this.#parent?.world ?? AT_ORIGIN;
    if (this.transform.version === 0) return above;
    this.#placement ??= new PlacementCache();
    return this.#placement.of(this.transform, above);
  }

  countEdit(isMove = false): void {
    for (let node: SceneNode | undefined = this; node; node = node.#parent) {
      node.edits++;
      if (!isMove) node.reshapings++;
    }
  }

  /** Of this node or of one below it. */
  protected visibilityChanged(): void {
    this.#parent?.visibilityChanged();
  }

  protected descendantsChanged(branch: SceneNode, added: boolean): void {
    this.edits++;
    this.reshapings++;
    this.#parent?.descendantsChanged(branch, added);
  }
}
