import type { Mesh } from "../../mesh/mesh.js";
import type { SceneObject } from "../../scene/object.js";
import { SharedSteps, type Steps } from "../../threads/steps.js";
import type { Heap } from "../heap.js";
import { lacksFlatEdges, markFlatEdgesInSteps } from "./flat-edges.js";
import { DetailLevels } from "./levels.js";
import { type ResidentMesh, uploadMesh, uploadParts } from "./mesh.js";

/** A mesh is stored once for all its objects, unless it is a pose, which is its object's own. */
const ownerOf = (object: SceneObject, mesh: Mesh): Mesh | SceneObject => (mesh.rest ? object : mesh);

/** Whether a mesh can take the place of a stored one by moving its vertices. */
export function canHold({ mesh: stored }: ResidentMesh, mesh: Mesh): boolean {
  if (stored === mesh) return true;
  return Boolean(mesh.rest) && stored.rest === mesh.rest && !stored.attributes.colors === !mesh.attributes.colors;
}

/** The meshes of one scene in the kernel's memory: each one whole, and once they are asked for, its parts and its levels of detail. */
export class ResidentMeshes {
  readonly detail: DetailLevels;
  readonly #heap: Heap;
  readonly #wholes = new Map<Mesh | SceneObject, ResidentMesh>();
  readonly #pieces = new Map<ResidentMesh, ResidentMesh[]>();
  readonly #underWay = new SharedSteps<Mesh | ResidentMesh>();
  readonly #marking = new SharedSteps<ResidentMesh>();
  #revision = 0;

  constructor(heap: Heap) {
    this.#heap = heap;
    this.detail = new DetailLevels(heap);
  }

  /** Grows whenever a mesh is dropped, or gains pieces or levels. */
  get revision(): number {
    return this.#revision + this.detail.revision;
  }

  get wholes(): Iterable<ResidentMesh> {
    return this.#wholes.values();
  }

  find(object: SceneObject, mesh: Mesh): ResidentMesh | undefined {
    const stored = this.#wholes.get(ownerOf(object, mesh));
    return stored && canHold(stored, mesh) ? stored : undefined;
  }

  upload(object: SceneObject, mesh: Mesh): Steps<void> {
    return this.#underWay.join(
      mesh,
      () => this.find(object, mesh) !== undefined,
      () => this.#upload(object, mesh),
    );
  }

  /** One for each of a mesh's parts, or none until it has been split. */
  piecesOf(whole: ResidentMesh): readonly ResidentMesh[] {
    const pieces = this.#pieces.get(whole) ?? [];
    return pieces.length === whole.mesh.attributes.parts?.names.length ? pieces : [];
  }

  /** Its pieces, if it has any and a view tells parts apart; or else itself. */
  shownFor(whole: ResidentMesh, tellsPartsApart: boolean): readonly ResidentMesh[] {
    return tellsPartsApart && this.piecesOf(whole).length > 0 ? this.piecesOf(whole) : [whole];
  }

  split(whole: ResidentMesh): Steps<void> {
    const isDone = (): boolean => whole.isFreed || !whole.mesh.attributes.parts || this.piecesOf(whole).length > 0;
    return this.#underWay.join(whole, isDone, () => this.#split(whole));
  }

  markFlatEdges(stored: ResidentMesh): Steps<void> {
    return this.#marking.join(
      stored,
      () => !lacksFlatEdges(stored),
      () => markFlatEdgesInSteps(this.#heap, stored),
    );
  }

  keepOnly(used: ReadonlySet<ResidentMesh>): void {
    for (const [owner, stored] of this.#wholes) if (!used.has(stored)) this.#drop(owner);
  }

  *#upload(object: SceneObject, mesh: Mesh): Steps<void> {
    const stored = yield* uploadMesh(this.#heap, mesh);
    this.#drop(ownerOf(object, mesh));
    this.#wholes.set(ownerOf(object, mesh), stored);
  }

  *#split(whole: ResidentMesh): Steps<void> {
    const pieces: ResidentMesh[] = [];
    this.#pieces.set(whole, pieces);
    yield* uploadParts(this.#heap, whole.mesh, (piece) => pieces.push(piece));
    this.#revision++;
  }

  /** For a mesh that no other object has. */
  release(object: SceneObject, { mesh }: ResidentMesh): void {
    this.#drop(ownerOf(object, mesh));
  }

  #drop(owner: Mesh | SceneObject): void {
    const whole = this.#wholes.get(owner);
    if (!whole) return;
    this.#revision++;
    this.detail.abandon(whole);
    for (const stored of [whole, ...(this.#pieces.get(whole) ?? [])]) stored.free();
    this.#wholes.delete(owner);
    this.#pieces.delete(whole);
  }
}
