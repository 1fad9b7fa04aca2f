import { quote } from "../scanner.js";
import { Drilling, isCannedCycle } from "./drilling.js";
import { CUT } from "./features.js";
import { Motion, type Offsets } from "./motion.js";
import { WorkOffsets } from "./offsets.js";
import { bitsOf, Letter, type Words, XYZ } from "./words.js";

const ARC_WORDS = bitsOf("ijkr");
const ROTARY_AXES = ["A", "B", "C"];
/** A lathe's relative axes, or a second set of straight ones. */
const OTHER_AXES = bitsOf("uvw");
/** Why cuts cannot be placed once the work or the head has turned. */
const NO_PIVOT = "G-code does not say where a rotary axis lies";

/** Settings of feed, speed, blending and the tool's size, and the ends of modes. The programmed path stays the same. */
const SETTINGS = new Set([8, 9, 15, 40, 41, 42, 43, 44, 49, 50, 60, 61, 64, 67, 69, 93, 94, 95, 96, 97, 187]);
/** These bend later moves or make their own, even with no coordinates: diameters, pockets, polar moves, macros, turning. */
const UNFOLLOWED = new Set([7, 12, 13, 16, 51, 65, 66, 68, 70, 71, 72, 75]);
/** These take a line's coordinates for themselves. */
const NOT_MOVES = new Set([4, 10, 28, 30, 52, 53, 92]);
/** Lines that are not words, but jump, call or move. Others set variables or name the program. */
const UNFOLLOWED_TEXT = /^(o\S+\s+(call|while|repeat|if)|goto|if|while|m?call|cycl)|^[a-z][^;(]*\b[xyz][-+=\d]/i;
/** An arc's two ends may differ by this much in their distance from its centre, in millimetres. */
const ARC_MISFIT = 0.1;
const MOST_TURNS = 1000;

/** Follows G-code as a mill, a laser or a plotter would, and keeps the moves that it makes at its feed rate. */
export class Cutter {
  readonly motion: Motion;
  /** Whether a feed move has come while the laser or the spindle was on. */
  hasFedWhileOn = false;
  readonly #offsets: WorkOffsets;
  /** The G code that a line with only coordinates repeats. */
  #move = 0;
  #drilling: Drilling | undefined;
  #returnsToInitial = true;
  #areCentersAbsolute = false;
  #isOn = false;
  #hasPower = true;
  #hasSpindle = false;
  /** Where each rotary axis stands, and where it stood at the first cut. */
  readonly #angles = [0, 0, 0];
  #firstAngles: number[] | undefined;
  /** A rotary axis that has stood elsewhere at a later cut. */
  #indexed: string | undefined;

  /** With `needsSwitch`, nothing is drawn while the laser or the spindle is off. */
  constructor(
    readonly words: Words,
    private readonly needsSwitch: boolean,
  ) {
    this.motion = new Motion(words);
    this.#offsets = new WorkOffsets(words, this.motion);
    this.motion.paths.describe(CUT, 0);
  }

  get doubts(): string[] {
    return [
      this.#offsets.areUnknown && "it uses several work offsets and does not set them, so they share one origin",
      this.#indexed && `cuts at several angles of ${this.#indexed} are drawn as if at one, since ${NO_PIVOT}`,
    ].filter((doubt) => typeof doubt === "string");
  }

  runUntil(end: number): void {
    const { words } = this;
    for (; words.at < end; words.nextLine()) {
      const text = words.block();
      if (text === undefined) this.#runBlock();
      else if (UNFOLLOWED_TEXT.test(text)) words.omitMove(quote(text));
      this.motion.checkLimit();
    }
  }

  /** Modes come first and the move last, whatever their order on the line. */
  #runBlock(): void {
    const { words, motion } = this;
    let taker: number | undefined;
    for (const code of words.gCodes) if (!this.#setMode(code)) taker = code;
    const ownsWords = this.#switchTool();
    if (taker === undefined) {
      if (!ownsWords) return;
      this.#setPower();
      this.#runMove();
    } else if (taker === 10 || taker === 52 || taker === 92) this.#offsets.set(taker);
    else if (taker === 28 || taker === 30) {
      for (const axis of motion.namedAxes()) motion.position[axis] = motion.origin[axis];
      motion.paths.lift();
    } else if (!NOT_MOVES.has(Math.floor(taker))) {
      words.omitMove(`G${taker}`);
      motion.aim();
      motion.jump();
    }
  }

  /** Returns false for a G code that takes the line's other words for itself. */
  #setMode(code: number): boolean {
    const { words } = this;
    // With no coordinates, G5 and G5.1 are Fanuc's settings for smooth motion.
    const isSpline = (code === 5 || code === 5.1) && (words.given & XYZ) !== 0;
    if (code === 0 || code === 1 || code === 2 || code === 3 || code === 80 || isSpline) {
      this.#move = code === 80 ? (this.#drilling ? 0 : this.#move) : code;
      this.#drilling = undefined;
    } else if (isCannedCycle(code)) {
      this.#move = code;
      this.#drilling ??= new Drilling(words, this.motion);
    } else if (code === 98 || code === 99) this.#returnsToInitial = code === 98;
    else if (code === 90.1 || code === 91.1) this.#areCentersAbsolute = code === 90.1;
    // Older controls choose their unit so, where a lathe's cycles have words of their own.
    else if ((code === 70 || code === 71) && !(words.given & bitsOf("pquw"))) this.motion.setMode(code - 50);
    else if (!this.motion.setMode(code) && !this.#offsets.choose(code) && !SETTINGS.has(Math.floor(code))) {
      return !(NOT_MOVES.has(code) || UNFOLLOWED.has(Math.floor(code)) || words.given & XYZ);
    }
    return true;
  }

  /** Follows the M codes. Returns false if the line's words belong to another M code, as in `M203 X500`. */
  #switchTool(): boolean {
    const { words } = this;
    for (const code of words.mCodes) {
      if (code === 3 || code === 4) this.#isOn = this.#hasSpindle = true;
      else if (code === 5) this.#isOn = false;
      // A laser on a printer is often wired in place of the fan.
      else if ((code === 106 || code === 107) && !this.#hasSpindle) this.#isOn = code === 106;
      else if (code === 97 || code === 98) words.omitMove(`M${code}, which calls a subprogram`);
      else if (code > 9 && words.gCodes.length === 0) return false;
    }
    return true;
  }

  #setPower(): void {
    const { words } = this;
    if (!words.has(Letter.s)) return;
    this.#hasPower = words.values[Letter.s] > 0;
    // Some lasers have no switch but the S of each move.
    if (words.given & XYZ && !this.#hasSpindle) this.#isOn = true;
  }

  #runMove(): void {
    const { words, motion } = this;
    const code = this.#move;
    const isArc = code === 2 || code === 3;
    const isOn = this.#isOn && this.#hasPower;
    if (isOn && code !== 0 && words.given & (XYZ | ARC_WORDS)) this.hasFedWhileOn = true;
    // A tapping cycle starts the spindle itself.
    const isCutting = code !== 0 && (!this.needsSwitch || isOn || isCannedCycle(code));
    const turning = this.#turn();
    if (isCutting && turning) words.omit("lines", `this cut turns ${turning}, and ${NO_PIVOT}`);
    else if (isCutting && words.given & OTHER_AXES) words.omitMove("a move on the axes U, V or W");
    if (!(words.given & (isArc || this.#drilling ? XYZ | ARC_WORDS : XYZ))) return;
    if (isCutting) this.#offsets.use();
    if (isCutting && !turning) {
      this.#firstAngles ??= [...this.#angles];
      this.#indexed ??= ROTARY_AXES.find((_, at) => (this.#angles[at] - (this.#firstAngles?.[at] ?? 0)) % 360 !== 0);
    }
    if (this.#drilling) {
      if (!this.#drilling.drill(this.#returnsToInitial)) words.omitMove(`G${code} without R and a depth`);
      return;
    }
    motion.aim();
    const { position: from, target: to } = motion;
    if (!isCutting || turning || words.given & OTHER_AXES) motion.paths.lift();
    else if (isArc) this.#drawArc(code === 2);
    else if (code === 5) motion.drawCubic();
    else if (code === 5.1) motion.drawQuadratic();
    else if (from[0] !== to[0] || from[1] !== to[1] || from[2] !== to[2]) motion.paths.line(from, to);
    motion.arrive();
  }

  /** Follows the words A, B and C. Returns an axis that they turn, if any. */
  #turn(): string | undefined {
    let turning: string | undefined;
    for (let axis = 0; axis < ROTARY_AXES.length; axis++) {
      if (!this.words.has(Letter.a + axis)) continue;
      const angle = this.words.values[Letter.a + axis] + (this.motion.isRelative ? this.#angles[axis] : 0);
      if (angle !== this.#angles[axis]) turning ??= ROTARY_AXES[axis];
      this.#angles[axis] = angle;
    }
    return turning;
  }

  #drawArc(isClockwise: boolean): void {
    const { words, motion } = this;
    const center = words.has(Letter.r) ? motion.arcCenter(isClockwise) : this.#statedCenter();
    const turns = words.has(Letter.p) ? Math.max(1, Math.floor(words.values[Letter.p])) : 1;
    if (center && turns <= MOST_TURNS) motion.drawArc(center, isClockwise, turns - 1);
    else {
      words.omitMove(center ? `an arc of over ${MOST_TURNS} turns` : "an arc with no centre that fits its ends");
      motion.paths.lift();
    }
  }

  /** Whether I, J and K are absolute is often a setting of the machine, so the other reading is tried if one does not fit. */
  #statedCenter(): Offsets | undefined {
    const { motion } = this;
    const { position, target, origin, plane } = motion;
    const [u, v] = plane;
    const relative: Offsets = [motion.lengthOf(Letter.i + u), motion.lengthOf(Letter.i + v)];
    const absolute: Offsets = [origin[u] + relative[0] - position[u], origin[v] + relative[1] - position[v]];
    return (this.#areCentersAbsolute ? [absolute, relative] : [relative, absolute]).find(([du, dv]) => {
      const radius = Math.hypot(du, dv);
      const atEnd = Math.hypot(position[u] + du - target[u], position[v] + dv - target[v]);
      return radius > 0 && Math.abs(atEnd - radius) <= ARC_MISFIT + radius / 1000;
    });
  }
}
