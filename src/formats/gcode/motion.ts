import { LIMITS, overLimit } from "../limits.js";
import { centerFromRadius, type Plane, traceArc, traceBezier } from "./arcs.js";
import { Paths } from "./paths.js";
import { Letter, type Words, XYZ } from "./words.js";

const MILLIMETRES_AN_INCH = 25.4;
/** By G17, G18 and G19. */
const PLANES: readonly Plane[] = [
  [0, 1, 2],
  [2, 0, 1],
  [1, 2, 0],
];
const BYTES_A_MOVE = 16;

export type Offsets = [number, number];

/** What printers and cutters share: where the tool is, what a move's words mean, and the paths that are drawn. */
export class Motion {
  readonly paths: Paths;
  /** In millimetres, on the machine's own axes. */
  position = new Float64Array(3);
  /** Where the present move ends. */
  target = new Float64Array(3);
  /** Where the program's zero is. */
  readonly origin = new Float64Array(3);
  scale = 1;
  isRelative = false;
  plane = PLANES[0];
  readonly #words: Words;
  /** From the end of the last spline to its second control point. */
  #handle: Offsets = [0, 0];
  readonly #line = (from: Float64Array, to: Float64Array): void => this.paths.line(from, to);

  constructor(words: Words) {
    this.#words = words;
    this.paths = new Paths(Math.ceil(words.bytes.length / BYTES_A_MOVE));
  }

  checkLimit(): void {
    if (this.paths.lineCount > LIMITS.lines) throw this.#words.fault(`it has ${overLimit("lines")}`);
  }

  /** Follows a G code that sets the unit, the plane or relative moves. Returns false for any other. */
  setMode(code: number): boolean {
    if (code === 90 || code === 91) this.isRelative = code === 91;
    else if (code === 20 || code === 21) this.scale = code === 20 ? MILLIMETRES_AN_INCH : 1;
    else if (code === 17 || code === 18 || code === 19) this.plane = PLANES[code - 17];
    else return false;
    return true;
  }

  /** In millimetres, and zero for a word that is not given. */
  lengthOf(letter: number): number {
    return this.#words.has(letter) ? this.scale * this.#words.values[letter] : 0;
  }

  /** Sets `target` from the words X, Y and Z, which count from `zero`. */
  aim(zero: Float64Array = this.isRelative ? this.position : this.origin): void {
    const { given, values } = this.#words;
    const { position, target, scale } = this;
    target[0] = given & (1 << Letter.x) ? zero[0] + scale * values[Letter.x] : position[0];
    target[1] = given & (1 << Letter.y) ? zero[1] + scale * values[Letter.y] : position[1];
    target[2] = given & (1 << Letter.z) ? zero[2] + scale * values[Letter.z] : position[2];
  }

  /** Ends the move. */
  arrive(): void {
    const { position } = this;
    this.position = this.target;
    this.target = position;
  }

  /** Ends a move that is not drawn. */
  jump(): void {
    this.paths.lift();
    this.arrive();
  }

  /** The axes that the words name, with or without numbers, or else all three. */
  namedAxes(): number[] {
    const named = (this.#words.given | this.#words.bare) & XYZ || XYZ;
    return [0, 1, 2].filter((axis) => named & (1 << (Letter.x + axis)));
  }

  /** As offsets from the start. Undefined if the words give no arc. */
  arcCenter(isClockwise: boolean): Offsets | undefined {
    const [u, v] = this.plane;
    const [du, dv] = [this.target[u] - this.position[u], this.target[v] - this.position[v]];
    const radius = this.lengthOf(Letter.r);
    if (radius !== 0) return du === 0 && dv === 0 ? undefined : centerFromRadius(du, dv, radius, isClockwise);
    const center: Offsets = [this.lengthOf(Letter.i + u), this.lengthOf(Letter.i + v)];
    return center[0] === 0 && center[1] === 0 ? undefined : center;
  }

  drawArc(center: Offsets, isClockwise: boolean, extraTurns = 0): void {
    traceArc(this.position, this.target, this.plane, center, isClockwise, extraTurns, this.#line);
  }

  /** G5. I and J lead from the start to one control point, and P and Q from the end to the other. */
  drawCubic(): void {
    // Without I and J, it goes on smoothly from the last spline.
    const first: Offsets =
      this.#words.has(Letter.i) || this.#words.has(Letter.j)
        ? [this.lengthOf(Letter.i), this.lengthOf(Letter.j)]
        : [-this.#handle[0], -this.#handle[1]];
    this.#handle = [this.lengthOf(Letter.p), this.lengthOf(Letter.q)];
    traceBezier(this.position, this.target, first, this.#handle, this.#line);
  }

  /** G5.1 has one control point. The cubic with the same shape has its two 2/3 of the way there from each end. */
  drawQuadratic(): void {
    const { position, target } = this;
    const [i, j] = [this.lengthOf(Letter.i), this.lengthOf(Letter.j)];
    const toward = (x: number, y: number): Offsets => [(2 * x) / 3, (2 * y) / 3];
    const second = toward(position[0] + i - target[0], position[1] + j - target[1]);
    traceBezier(position, target, toward(i, j), second, this.#line);
  }
}
