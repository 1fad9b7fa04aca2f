import { Bead } from "./beads.js";
import { CUSTOM, featureIn, featureOfTool, startsLayer, UNDESCRIBED } from "./features.js";
import { Motion } from "./motion.js";
import { Letter, type Words, XYZ } from "./words.js";

/** Bambu's printers use T255 and T1000 as commands. */
const MOST_TOOLS = 64;
/** G codes that wait, set offsets, clean the nozzle, park, probe or level. Their X, Y and Z are no part of a print. */
const UPKEEP = new Set([4, 10, 11, 12, 26, 27, 28, 29, 30, 31, 32, 34, 35, 39, 80]);
/** From here up, makers number their own routines of that kind, which slicers put round a print. */
const FIRST_MAKERS_CODE = 100;

export interface Dialect {
  /** The letter of the extruder's axis. */
  readonly extruder: Letter;
  /** Whether its numbers are relative before any M82 or M83. Undefined if the file does not say. */
  readonly isRelative: boolean | undefined;
  readonly isSliced: boolean;
  /** The cubic millimetres in one unit of that axis. */
  readonly filamentArea: number;
}

/** Follows G-code as a printer would, and keeps the moves that lay down filament. */
export class Printer {
  readonly motion: Motion;
  /** The first vertex after each comment that starts a layer. */
  readonly layerStarts: number[] = [];
  /** The first vertex that a slicer's comment gives to the print itself, if any does. */
  printStart: number | undefined;
  /** Where in the text the last extruding move ends. */
  lastExtrusionAt = 0;
  readonly #bead: Bead;
  readonly #extruder: number;
  readonly #isSliced: boolean;
  #extruded = 0;
  #isExtruderRelative: boolean;
  #isExtruderStated: boolean;
  /** How often a move that draws filament back has been followed at once by one that prints. */
  #reversals = 0;
  #isWiping = false;
  /** The G code that a line with only coordinates repeats. */
  #lastMove = 1;
  /** By G60's slot. */
  readonly #saved = new Map<number, { position: Float64Array; extruded: number }>();
  #feature = UNDESCRIBED;
  #tool = 0;

  constructor(
    readonly words: Words,
    { extruder, isRelative, isSliced, filamentArea }: Dialect,
  ) {
    this.motion = new Motion(words);
    this.#bead = this.motion.paths.bead = new Bead(filamentArea);
    this.#extruder = extruder;
    this.#isSliced = isSliced;
    this.#isExtruderRelative = isRelative === true;
    this.#isExtruderStated = isRelative !== undefined;
    this.#describe();
  }

  /**
   * Whether E was taken as absolute though a macro has made it relative. It then seems to go back and forth all along a
   * path, while a real wipe is followed by travel and priming.
   */
  get hasMisreadExtruder(): boolean {
    return !this.#isExtruderStated && this.#reversals > 2 + this.motion.paths.lineCount / 100;
  }

  runUntil(end: number): void {
    const { words } = this;
    while (words.at < end) {
      // Nearly every line of a print is one straight move.
      if (words.acceptG1()) {
        this.#runG(1);
        if (words.acceptLineFeed()) continue;
      }
      for (let letter = words.command(); letter >= 0; letter = words.command()) {
        const code = words.values[letter];
        // What follows an unknown command may be free text.
        if (!(letter === Letter.g ? this.#runG(code) : this.#runOther(letter, code))) break;
      }
      const comment = words.comment();
      if (comment) this.#heed(comment);
      words.nextLine();
    }
  }

  /** Whether the command is known. */
  #runG(code: number): boolean {
    if (code === 1 || code === 0 || code === 2 || code === 3 || code === 5) {
      this.words.parameters();
      this.#move(code);
      return true;
    }
    return this.motion.setMode(code) || this.#runRareG(code);
  }

  #runRareG(code: number): boolean {
    const { words } = this;
    if (code !== 28 && this.#isUpkeep(code)) return false;
    words.parameters();
    if (code === 92) this.#setPosition();
    else if (code === 28) this.#home();
    else if (code === 60) this.#save();
    else if (code === 61) this.#restore();
    else if (words.given & XYZ) {
      words.omitMove(`G${code}`);
      this.motion.aim();
      this.#feed();
      this.motion.jump();
    }
    return true;
  }

  #isUpkeep(code: number): boolean {
    if (code < FIRST_MAKERS_CODE) return UPKEEP.has(Math.floor(code));
    return (
      (this.#isSliced || this.motion.paths.lineCount === 0) && !/^[^;]*[\s\d]E[-.\d]/i.test(this.words.lineAhead())
    );
  }

  #runOther(letter: number, code: number): boolean {
    if (letter === Letter.x) return this.#runG(this.#lastMove);
    if (letter === Letter.m && (code === 82 || code === 83)) {
      this.#isExtruderRelative = code === 83;
      this.#isExtruderStated = true;
    } else if (letter === Letter.t && code < MOST_TOOLS) {
      this.#tool = Math.floor(code);
      this.#describe();
    } else return false;
    return true;
  }

  #heed(comment: string): void {
    const { paths } = this.motion;
    const feature = featureIn(comment);
    const isLayer = startsLayer(comment);
    if (isLayer) {
      this.layerStarts.push(paths.vertexCount);
      paths.lift();
    }
    if (isLayer || (feature !== undefined && feature !== CUSTOM)) this.printStart ??= paths.vertexCount;
    this.#bead.heed(comment);
    if (feature === undefined) return;
    this.#feature = feature;
    this.#describe();
  }

  #describe(): void {
    this.motion.paths.describe(this.#feature === UNDESCRIBED ? featureOfTool(this.#tool) : this.#feature, this.#tool);
  }

  #move(code: number): void {
    const { motion, words } = this;
    const { position: from, target: to, paths } = motion;
    this.#lastMove = code;
    // In RepRapFirmware, a straight move with R counts from the position that G60 has saved in that slot.
    motion.aim(words.has(Letter.r) && code <= 1 ? this.#saved.get(words.values[Letter.r])?.position : undefined);
    const fed = this.#feed();
    const center = code === 2 || code === 3 ? motion.arcCenter(code === 2) : undefined;
    // Feeding filament while only rising or sinking is priming, or undoing a retraction.
    const travels = to[0] !== from[0] || to[1] !== from[1] || center !== undefined || code === 5;
    if (fed > 0 && travels) {
      this.#bead.follow(from, to, center || code === 5 ? 0 : fed);
      if (center) motion.drawArc(center, code === 2);
      else if (code === 5) motion.drawCubic();
      else paths.line(from, to);
      this.lastExtrusionAt = words.at;
      if (this.#isWiping) this.#reversals++;
    } else if (travels || to[2] !== from[2]) paths.lift();
    this.#isWiping = fed < 0 && travels;
    motion.arrive();
  }

  /** Turns the extruder. Returns how much filament it feeds, which is negative if it draws some back. */
  #feed(): number {
    if (!this.words.has(this.#extruder)) return 0;
    const amount = this.motion.scale * this.words.values[this.#extruder];
    const isRelative = this.motion.isRelative || this.#isExtruderRelative;
    const fed = isRelative ? amount : amount - this.#extruded;
    this.#extruded = isRelative ? this.#extruded + amount : amount;
    return fed;
  }

  #setPosition(): void {
    const { motion, words } = this;
    // With no words, every axis is set to zero.
    const isSet = (letter: number): boolean => words.given === 0 || words.has(letter);
    for (let axis = 0; axis < 3; axis++) {
      if (isSet(Letter.x + axis)) motion.origin[axis] = motion.position[axis] - motion.lengthOf(Letter.x + axis);
    }
    if (isSet(this.#extruder)) this.#extruded = motion.lengthOf(this.#extruder);
  }

  #home(): void {
    const { motion } = this;
    for (const axis of motion.namedAxes()) motion.position[axis] = motion.origin[axis] = 0;
    motion.paths.lift();
  }

  #save(): void {
    this.#saved.set(this.#slot(), { position: this.motion.position.slice(), extruded: this.#extruded });
  }

  /** Returns on the axes that are named, or else on all. Their numbers are offsets, and the extruder does not turn. */
  #restore(): void {
    const { motion, words } = this;
    const saved = this.#saved.get(this.#slot());
    if (!saved) return;
    const [named, extruder] = [words.given | words.bare, 1 << this.#extruder];
    const isAll = (named & (XYZ | extruder)) === 0;
    if (isAll || named & extruder) this.#extruded = saved.extruded + motion.lengthOf(this.#extruder);
    for (const axis of isAll || named & XYZ ? motion.namedAxes() : []) {
      motion.position[axis] = saved.position[axis] + motion.lengthOf(Letter.x + axis);
    }
    motion.paths.lift();
  }

  #slot(): number {
    return this.words.has(Letter.s) ? this.words.values[Letter.s] & 0xff : 0;
  }
}
