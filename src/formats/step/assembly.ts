// Arranges OpenCascade's meshes into a tree of named parts.
import type { OcctMesh, OcctNode } from "occt-import-js";
import type { Product, StepShape } from "./products.js";

/** A part has `meshes`, and an assembly has `children`. */
export interface OcctBranch {
  readonly name: string;
  readonly meshes: OcctMesh[];
  readonly children: OcctBranch[];
}

/** What OpenCascade and exporters call a shape that has no name. */
const PLACEHOLDER = /^(SOLID|SHELL|FACE|COMPOUND|COMPSOLID|NONE|Open CASCADE STEP translator.*)$/;

export const realName = (name: string): string => (PLACEHOLDER.test(name) ? "" : name);
const hasMeshes = ({ meshes, children }: OcctNode): boolean => meshes.length > 0 || children.some(hasMeshes);
export const hasBodies = ({ solids, shells, components }: Product): boolean =>
  solids.length + shells.length > 0 || components.some(hasBodies);

/** `product` is what the file states for `node`. It is followed only as far as it agrees with what OpenCascade made. */
export function arrange(
  node: OcctNode,
  meshes: readonly OcctMesh[],
  product?: Product,
  outer: readonly number[] = [],
): OcctBranch {
  const uses = [...outer, product?.use ?? -1];
  if (node.meshes.length > 0) return (product && unflatten(node, meshes, product, outer)) ?? flat(node, meshes);
  const nodes = node.children.filter(hasMeshes);
  const components = product?.components.filter(hasBodies) ?? [];
  const children = nodes.map((child, at) =>
    arrange(child, meshes, components.length === nodes.length ? components[at] : undefined, uses),
  );
  // IGES files often hold one part as hundreds of loose faces.
  const isLoose = (at: number): boolean => nodes[at].name === "FACE" && children[at].meshes.length > 0;
  const loose = children.flatMap((child, at) => (isLoose(at) ? child.meshes : []));
  const others = children.filter((_, at) => !isLoose(at));
  const name = realName(node.name);
  if (others.length === 0) return { name, meshes: loose, children: [] };
  if (loose.length > 0) others.push({ name: "", meshes: loose, children: [] });
  return { name, meshes: [], children: others };
}

function flat(node: OcctNode, meshes: readonly OcctMesh[]): OcctBranch {
  const bodies = node.meshes.map((mesh) => ({
    name: realName(meshes[mesh].name),
    meshes: [meshes[mesh]],
    children: [],
  }));
  return group(realName(node.name), bodies);
}

/** A product of one body is that body. Of several, those without a name take the product's. */
export function group(name: string, bodies: OcctBranch[], components: OcctBranch[] = []): OcctBranch {
  if (bodies.length === 1 && components.length === 0) return { ...bodies[0], name: name || bodies[0].name };
  return {
    name,
    meshes: [],
    children: [...components, ...bodies.map((body) => ({ ...body, name: body.name || name }))],
  };
}

/** OpenCascade lists a node's solids depth first, and then its open shells likewise. */
function unflatten(
  node: OcctNode,
  meshes: readonly OcctMesh[],
  top: Product,
  outer: readonly number[],
): OcctBranch | undefined {
  type Slot = {
    readonly body: OcctBranch;
    readonly owner: Product;
    readonly shape: StepShape;
    readonly uses: number[];
  };
  const slots = { solids: [] as Slot[], shells: [] as Slot[] };
  const productNames = new Set<string>();
  const build = (owner: Product, above: readonly number[]): OcctBranch => {
    const uses = [...above, owner.use ?? -1];
    productNames.add(owner.name);
    const components = owner.components.filter(hasBodies).map((component) => build(component, uses));
    const bodies = (["solids", "shells"] as const).flatMap((kind) =>
      owner[kind].map((shape) => {
        const body = { name: realName(shape.name), meshes: [], children: [] };
        slots[kind].push({ body, owner, shape, uses });
        return body;
      }),
    );
    return group(realName(owner.name), bodies, components);
  };
  const branch = build(top, outer);
  const inOrder = [...slots.solids, ...slots.shells];
  const fits = ({ body, owner }: Slot, at: number): boolean => {
    const { name } = meshes[node.meshes[at]];
    return name === owner.name || name === body.name || !realName(name) || !productNames.has(name);
  };
  if (inOrder.length !== node.meshes.length || !inOrder.every(fits)) return undefined;
  for (const [at, { body, shape, uses }] of inOrder.entries())
    body.meshes.push(painted(meshes[node.meshes[at]], shape, uses));
  return branch;
}

/** Faces keep the file's order, unless mending the shape has changed their number. */
export function painted(mesh: OcctMesh, shape: StepShape, uses: readonly number[]): OcctMesh {
  const { color, faceColors, vary } = shape.colorsIn(uses);
  const stated = faceColors.length === mesh.brep_faces.length ? faceColors : [];
  const brep_faces = mesh.brep_faces.map((face, at) => ({
    ...face,
    color: (vary ? null : face.color) ?? stated[at] ?? null,
  }));
  return { ...mesh, color: vary ? color : (mesh.color ?? color), brep_faces };
}
