import { LIMITS, overLimit } from "../limits.js";
import { centerFromRadius, type Plane, traceArc } from "./arcs.js";
import { CUSTOM, featureIn, featureOfTool, startsLayer, UNDESCRIBED } from "./features.js";
import { Paths } from "./paths.js";
import { Letter, type Words } from "./words.js";

const MILLIMETRES_AN_INCH = 25.4;
/** By G17, G18 and G19. */
const PLANES: readonly Plane[] = [
  [0, 1, 2],
  [2, 0, 1],
  [1, 2, 0],
];
/** Bambu's printers use T255 and T1000 as commands. */
const MOST_TOOLS = 64;
const BYTES_A_MOVE = 16;
const XYZ = 7 << Letter.x;

/** Follows G-code as a printer would, and keeps the moves that lay down filament. */
export class Printer {
  readonly paths: Paths;
  /** The first vertex after each comment that starts a layer. */
  readonly layerStarts: number[] = [];
  /** The first vertex that a slicer's comment gives to the print itself, if any does. */
  printStart: number | undefined;
  /** Where in the text the last extruding move ends. */
  lastExtrusionAt = 0;
  readonly #words: Words;
  /** In millimetres, on the machine's own axes. */
  #position = new Float64Array(3);
  #target = new Float64Array(3);
  /** Where G92 has put the origin. */
  readonly #origin = new Float64Array(3);
  #extruded = 0;
  #scale = 1;
  #isRelative = false;
  #isExtruderRelative = false;
  #plane = PLANES[0];
  #feature = UNDESCRIBED;
  #tool = 0;

  constructor(words: Words) {
    this.#words = words;
    this.paths = new Paths(Math.ceil(words.bytes.length / BYTES_A_MOVE));
    this.#describe();
  }

  runUntil(end: number): void {
    const words = this.#words;
    while (words.at < end) {
      for (let letter = words.command(); letter >= 0; letter = words.command()) {
        const code = words.values[letter];
        // What follows an unknown command may be free text.
        if (!(letter === Letter.g ? this.#runG(code) : this.#runOther(letter, code))) break;
      }
      const comment = words.comment();
      if (comment) this.#heed(comment);
      words.nextLine();
    }
    if (this.paths.lineCount > LIMITS.lines) throw words.fault(`it has ${overLimit("lines")}`);
  }

  /** Whether the command is known. */
  #runG(code: number): boolean {
    const words = this.#words;
    if (code <= 3 || code === 92 || code === 28) words.parameters();
    if (code <= 3) this.#move(code);
    else if (code === 92) this.#setPosition();
    else if (code === 28) this.#home();
    else if (code === 90 || code === 91) this.#isRelative = code === 91;
    else if (code === 20 || code === 21) this.#scale = code === 20 ? MILLIMETRES_AN_INCH : 1;
    else if (PLANES[code - 17]) this.#plane = PLANES[code - 17];
    else return false;
    return true;
  }

  #runOther(letter: number, code: number): boolean {
    if (letter === Letter.m && (code === 82 || code === 83)) this.#isExtruderRelative = code === 83;
    else if (letter === Letter.t && code < MOST_TOOLS) {
      this.#tool = Math.floor(code);
      this.#describe();
    } else return false;
    return true;
  }

  #heed(comment: string): void {
    const feature = featureIn(comment);
    const isLayer = startsLayer(comment);
    if (isLayer) {
      this.layerStarts.push(this.paths.vertexCount);
      this.paths.lift();
    }
    if (isLayer || (feature !== undefined && feature !== CUSTOM)) this.printStart ??= this.paths.vertexCount;
    if (feature === undefined) return;
    this.#feature = feature;
    this.#describe();
  }

  #describe(): void {
    this.paths.describe(this.#feature === UNDESCRIBED ? featureOfTool(this.#tool) : this.#feature, this.#tool);
  }

  #move(code: number): void {
    const { given, values, at } = this.#words;
    const from = this.#position;
    const to = this.#target;
    for (let axis = 0; axis < 3; axis++) {
      const base = this.#isRelative ? from[axis] : this.#origin[axis];
      to[axis] = given & (1 << (Letter.x + axis)) ? base + this.#scale * values[Letter.x + axis] : from[axis];
    }
    let fed = 0;
    if (given & (1 << Letter.e)) {
      const amount = this.#scale * values[Letter.e];
      const isRelative = this.#isRelative || this.#isExtruderRelative;
      fed = isRelative ? amount : amount - this.#extruded;
      this.#extruded = isRelative ? this.#extruded + amount : amount;
    }
    const center = code >= 2 ? this.#arcCenter(code === 2) : undefined;
    // Feeding filament while only rising or sinking is priming, or undoing a retraction.
    const travels = center !== undefined || to[0] !== from[0] || to[1] !== from[1];
    if (fed > 0 && travels) {
      if (center) traceArc(from, to, this.#plane, center, code === 2, (start, end) => this.paths.line(start, end));
      else this.paths.line(from, to);
      this.lastExtrusionAt = at;
    } else if (travels || to[2] !== from[2]) this.paths.lift();
    this.#position = to;
    this.#target = from;
  }

  /** As offsets from the start. Undefined if the words give no arc, and the move is then straight. */
  #arcCenter(isClockwise: boolean): [number, number] | undefined {
    const { given, values } = this.#words;
    const [u, v] = this.#plane;
    const lengthOf = (letter: number): number => (given & (1 << letter) ? this.#scale * values[letter] : 0);
    const [du, dv] = [this.#target[u] - this.#position[u], this.#target[v] - this.#position[v]];
    const radius = lengthOf(Letter.r);
    if (radius !== 0) return du === 0 && dv === 0 ? undefined : centerFromRadius(du, dv, radius, isClockwise);
    const center: [number, number] = [lengthOf(Letter.i + u), lengthOf(Letter.i + v)];
    return center[0] === 0 && center[1] === 0 ? undefined : center;
  }

  #setPosition(): void {
    const { given, values } = this.#words;
    // With no words, every axis is set to zero.
    const stated = (letter: number): number | undefined =>
      given & (1 << letter) ? this.#scale * values[letter] : given === 0 ? 0 : undefined;
    for (let axis = 0; axis < 3; axis++) {
      const value = stated(Letter.x + axis);
      if (value !== undefined) this.#origin[axis] = this.#position[axis] - value;
    }
    this.#extruded = stated(Letter.e) ?? this.#extruded;
  }

  #home(): void {
    const axes = (this.#words.given | this.#words.bare) & XYZ || XYZ;
    for (let axis = 0; axis < 3; axis++) {
      if (axes & (1 << (Letter.x + axis))) this.#position[axis] = this.#origin[axis] = 0;
    }
    this.paths.lift();
  }
}
