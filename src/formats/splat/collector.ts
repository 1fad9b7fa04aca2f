import { VERTEX_COLORED } from "../../mesh/material.js";
import { SplatBuilder } from "../../mesh/splat-builder.js";
import { SplatSet } from "../../mesh/splat-set.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { checkLimit, isPlace, whyNoPlace } from "../limits.js";
import { Omissions } from "../omissions.js";
import { FormatError, type NamedFile } from "../reader.js";

/** The spherical harmonic of degree 0, 1 / (2 sqrt(pi)). */
const CONSTANT_HARMONIC = 0.5 / Math.sqrt(Math.PI);

/** A colour's red, green or blue, from its coefficient for the constant harmonic. */
export const levelOf = (coefficient: number): number => 0.5 + CONSTANT_HARMONIC * coefficient;

/** An opacity, from the number that training adjusts. */
export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** A table of what each byte stands for. */
export const byByte = (meaning: (byte: number) => number) =>
  Float64Array.from({ length: 256 }, (_, byte) => meaning(byte));

/** Gathers a file's splats, less those with no place: fill in `next`, and call `add`. */
export class SplatCollector {
  readonly next: SplatBuilder;
  #seen = 0;

  /** It allocates for all of them, so the file must be known to hold `count`. */
  constructor(
    private readonly file: NamedFile,
    count: number,
    degree: number,
    private readonly omissions = new Omissions(),
  ) {
    checkLimit(file, "splats", count);
    this.next = new SplatBuilder(count, degree);
  }

  /** Returns whether the splat was kept. Training that has diverged leaves some that are not numbers. */
  add(): boolean {
    const { next } = this;
    const isKept = isPlace(next.center[0], next.center[1], next.center[2]);
    if (!isKept) this.#omit(whyNoPlace(...next.center));
    else if (!next.add()) this.#omit("has a size, rotation, colour or opacity that is not a finite number");
    this.#seen++;
    return isKept;
  }

  /** Sets `next.rotation` from the three smallest parts of a unit quaternion, in order, and the place of the other. */
  setRotation(largest: number, a: number, b: number, c: number): void {
    const { rotation } = this.next;
    rotation[largest > 0 ? 0 : 1] = a;
    rotation[largest > 1 ? 1 : 2] = b;
    rotation[largest > 2 ? 2 : 3] = c;
    rotation[largest] = Math.sqrt(Math.max(0, 1 - a * a - b * b - c * c));
  }

  /** Trainers keep the axes of the first photograph, in which y points down, and most formats leave them so. */
  finish(observer: LoadObserver, format: string, properties?: ReadonlyMap<string, ArrayLike<number>>): Scene {
    const { splats } = this.next;
    this.omissions.report(observer, splats.count > 0);
    const scene = new Scene();
    scene.add(new SceneObject(new SplatSet(splats, properties), VERTEX_COLORED));
    scene.up = "-y";
    scene.mode = "splats";
    scene.provenance = { format };
    return scene;
  }

  #omit(cause: string): void {
    this.omissions.add("points", () => new FormatError(this.file, `splat ${this.#seen} ${cause}`));
  }
}
