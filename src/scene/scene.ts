import { choiceFrom, numberFrom, wholeNumberFrom } from "../arguments/check.js";
import type { Color } from "../image/color.js";
import { type ColorLike, colorFrom } from "../image/color-from.js";
import { ItemLists } from "../list/item-lists.js";
import { type Box, centerOf, EMPTY_BOX, type Sphere, union } from "../math/bounds.js";
import { SIGNED_AXES, type SignedAxis } from "../math/vec3.js";
import { Memo } from "../memo/memo.js";
import { type GeometryKind, surfacesOf } from "../mesh/geometry.js";
import type { Mesh } from "../mesh/mesh.js";
import { Camera } from "./camera.js";
import type { KeyLine } from "./color-key.js";
import type { Environment } from "./environment.js";
import { Label } from "./label.js";
import { Light } from "./light.js";
import { SceneNode } from "./node.js";
import { SceneObject } from "./object.js";
import { IN_PLACE, isSeenIn, type Pose, SeparatePose } from "./pose.js";
import type { VersionChange } from "./version-change.js";
import type { Viewpoint } from "./viewpoint.js";

/** Movement as a function of time alone, so that any moment can be drawn in any order. */
export interface Animation {
  readonly name: string;
  /** Seconds until it repeats; Infinity if it never does. */
  readonly duration: number;
  /** Moves nodes in `pose`, or gives objects deformed meshes. It sets all that the scene's other animations set. */
  apply(seconds: number, pose: Pose): void;
}

/** What a file says about itself. */
export interface Provenance {
  readonly format: string;
  /** The unit of length, abbreviated: "mm". */
  readonly unit?: string;
  /** How many objects the file names, where it was read into fewer meshes. */
  readonly objects?: number;
  /** For a print, as its slicer states them: how long it takes, and the millimetres of filament. */
  readonly seconds?: number;
  readonly filament?: number;
  /** For a file in longitude and latitude: x and y are metres east and north of this place. */
  readonly origin?: Place;
}

/** On the Earth, in degrees. */
export interface Place {
  readonly longitude: number;
  readonly latitude: number;
}

/** The models that one file holds for showing in turn: a batch, or the steps of a simulation. */
export interface Frames {
  readonly length: number;
  read(
    index: number,
    observer: { warn(message: string): void; progress(fraction: number): void | Promise<void> },
  ): Promise<Scene>;
}

/** One of the scenes that a diff shows in turn. They share one extent, so that the picture holds still between them. */
export interface Version {
  readonly name: string;
  readonly scene: Scene;
  /** For each of that scene's parts, its index among the parts of all the versions. */
  readonly parts: readonly number[];
  /** What its colours mean. */
  readonly key: readonly KeyLine[];
  readonly changes: readonly VersionChange[];
}

/** A view is fitted to a scene's extent. */
export interface Extent {
  readonly box: Box;
  /** About the centre of the box. Its radius is never zero. */
  readonly sphere: Sphere;
  /** For the frames of a sequence: values of each property, from all through it. */
  readonly values?: ReadonlyMap<string, readonly number[]>;
}

const EXTENT_SAMPLES = 12;

/** The root of a tree of objects, lights and cameras. */
export class Scene extends SceneNode {
  readonly lists = new ItemLists<SceneNode, "objects" | "lights" | "cameras" | "labels">([
    "objects",
    "lights",
    "cameras",
    "labels",
  ]);
  /** True for a composed scene, which has shadows by default; false for a lone model, which gets a floor with them. */
  staged = false;
  /** The mode that the scene is best opened in, unless the user chose one. */
  mode: "phong" | "raytrace" | "pbr" | "pathtrace" | "splats" | undefined;
  /** What lights it in `pbr` and `pathtrace`, unless the user chose an environment. */
  environment: Environment | undefined;
  provenance: Provenance | undefined;
  /** For a sliced print: the height of the top of each layer along z, from the lowest up. */
  layers: readonly number[] = [];
  /** For a diff: the changes, the old model and the new, of which the viewer shows one at a time. */
  versions: readonly Version[] = [];
  /** For a heat map: the property that it opens coloured by, on a scale that is centred on zero whatever its values. */
  deviation: string | undefined;
  /** The cameras that a model's file holds. */
  viewpoints: readonly Viewpoint[] = [];
  /** For a file of several frames, of which this scene is the first. */
  frames: Frames | undefined;
  /** Sets of materials that a view can show in place of the objects' own. */
  variants: readonly { readonly name: string }[] = [];
  /** Alternatives, of which one plays at a time. */
  readonly animations: Animation[] = [];
  /** Grows whenever nodes are added or removed, so that caches can tell when they are stale. */
  revision = 0;
  readonly #kinds = new Memo<Set<GeometryKind>>();
  #extent: Extent | undefined;
  #posedAt = { seconds: 0, animation: 0 };
  #up: SignedAxis = "y";
  #background: Color | undefined;
  #ambient: number | undefined;

  get up(): SignedAxis {
    return this.#up;
  }

  set up(up: SignedAxis) {
    this.#up = choiceFrom(up, "up", SIGNED_AXES);
  }

  get background(): Color | undefined {
    return this.#background;
  }

  set background(color: ColorLike | undefined) {
    this.#background = (color ?? "transparent") === "transparent" ? undefined : colorFrom(color, "background");
  }

  /** Ia in Phong's formula. By default, what suits the lights. */
  get ambient(): number | undefined {
    return this.#ambient;
  }

  set ambient(level: number | undefined) {
    this.#ambient = level === undefined ? undefined : numberFrom(level, "ambient", 0);
  }

  get objects(): SceneObject[] {
    return this.lists.items("objects") as SceneObject[];
  }

  /** A scene with none is lit from around the camera. */
  get lights(): Light[] {
    return this.lists.items("lights") as Light[];
  }

  /** The first is the view that the scene opens with. */
  get cameras(): Camera[] {
    return this.lists.items("cameras") as Camera[];
  }

  /** The objects that are made of triangles. */
  get surfaces(): SceneObject<Mesh>[] {
    return surfacesOf(this.objects) as SceneObject<Mesh>[];
  }

  holds(kind: GeometryKind): boolean {
    return this.#kinds.of([this.reshapings], () => new Set(this.objects.map(({ mesh }) => mesh.kind))).has(kind);
  }

  get labels(): Label[] {
    return this.lists.items("labels") as Label[];
  }

  /** Puts everything where it is at a moment of one of the animations, which loops. A separate `pose` spares the scene. */
  pose(seconds: number, animation = 0, pose: Pose = IN_PLACE): void {
    numberFrom(seconds, "seconds");
    const playing = this.animations[wholeNumberFrom(animation, "animation")];
    this.#posedAt = { seconds, animation };
    const [extent, revision] = [this.#extent, this.revision];
    playing?.apply(playing.duration > 0 ? seconds % playing.duration : 0, pose);
    // The extent already covers what an animation shows and hides.
    if (this.revision === revision) this.#extent ??= extent;
  }

  /** The exact box of every vertex. */
  bounds(pose: Pose = IN_PLACE): Box {
    const boxOf = (object: SceneObject): Box => pose.meshOf(object).proxy.boundsAfter(pose.worldOf(object).matrix);
    return this.objects.reduce((box, object) => union(box, boxOf(object)), EMPTY_BOX);
  }

  /**
   * Covers what is visible throughout the first animation, but of splats only the dense ones. Kept until nodes are added,
   * removed, shown or hidden, so a fitted view holds still.
   */
  get extent(): Extent {
    if (this.#extent) return this.#extent;
    const boxOf = (object: SceneObject, pose: Pose): Box =>
      pose.meshOf(object).subject.boundsAfter(pose.worldOf(object).matrix);
    const shown = (pose: Pose): SceneObject[] => this.objects.filter((object) => isSeenIn(pose, object));
    const box = this.overTime((pose) =>
      shown(pose).reduce((sum, object) => union(sum, boxOf(object, pose)), EMPTY_BOX),
    ).reduce(union);
    const center = centerOf(box);
    const reach = (pose: Pose): number =>
      shown(pose).reduce(
        (most, object) => Math.max(most, pose.meshOf(object).subject.reachAfter(pose.worldOf(object).matrix, center)),
        0,
      );
    this.#extent = { box, sphere: { center, radius: Math.max(...this.overTime(reach)) || 1 } };
    return this.#extent;
  }

  /** Gives it another extent than its own, as when it is one frame of many. */
  holdExtent(extent: Extent): void {
    this.#extent = extent;
  }

  /** Measures the scene at some moments of an animation, or once if it has none. By default they are spread over its first. */
  overTime<Result>(measure: (pose: Pose) => Result, animation = 0, times?: readonly number[]): Result[] {
    const duration = this.animations[animation]?.duration;
    if (duration === undefined) return [measure(IN_PLACE)];
    const step = Number.isFinite(duration) ? duration / EXTENT_SAMPLES : 1;
    const [pose, before, { edits }] = [new SeparatePose(), this.#posedAt, this];
    const results = (times ?? Array.from({ length: EXTENT_SAMPLES }, (_, sample) => sample * step)).map((seconds) => {
      this.pose(seconds, animation, pose);
      return measure(pose);
    });
    // A program's own animation may move the nodes themselves, so they are put back where they were.
    if (this.edits !== edits) this.pose(before.seconds, before.animation, pose);
    this.#posedAt = before;
    return results;
  }

  protected override visibilityChanged(): void {
    this.#extent = undefined;
    super.visibilityChanged();
  }

  protected override descendantsChanged(branch: SceneNode, added: boolean): void {
    for (const node of branch.subtree()) {
      if (!added) this.lists.release(node);
      else if (node instanceof SceneObject) this.lists.link("objects", node);
      else if (node instanceof Light) this.lists.link("lights", node);
      else if (node instanceof Camera) this.lists.link("cameras", node);
      else if (node instanceof Label) this.lists.link("labels", node);
    }
    this.#extent = undefined;
    this.revision++;
    super.descendantsChanged(branch, added);
  }
}
