import { FLAT_BEAD } from "../../kernel/constants.js";
import { Growing } from "../growing.js";
import type { Bead } from "./beads.js";
import { PATH_FEATURES } from "./features.js";

/** Vertices that are joined one to the next, from `first` to the start of the next path. */
export interface PathColumns {
  readonly first: Growing<Uint32Array>;
  readonly feature: Growing<Uint32Array>;
  readonly tool: Growing<Uint32Array>;
}

/** A wall is brightest where it runs this way, in radians from x, so that the opening view has a light side and a dark one. */
const BRIGHTEST_HEADING = -0.35;
const [COS_TWICE, SIN_TWICE] = [Math.cos(2 * BRIGHTEST_HEADING), Math.sin(2 * BRIGHTEST_HEADING)];
/** As sRGB levels: the middle of the range, and how far the heading moves it either way. */
const WALL = { middle: 178, swing: 56, mark: 0 };
const FLAT = { middle: 246, swing: 9, mark: FLAT_BEAD << 16 };
/** Shades blend along a curve, but where they differ by more than this a corner stays crisp. */
const CRISP_STEP = 14;

/** The extruding moves of a print. Thin lines are not lit, so each vertex has a shade: that of a wall which runs its way. */
export class Paths {
  readonly positions: Growing<Float32Array>;
  /** Four bytes each: grey and opaque, or for a print the shade and the size of the bead. */
  readonly shades: Growing<Uint32Array>;
  readonly columns: PathColumns = {
    first: new Growing(Uint32Array),
    feature: new Growing(Uint32Array),
    tool: new Growing(Uint32Array),
  };
  /** Only a printer has one. */
  bead: Bead | undefined;
  vertexCount = 0;
  lineCount = 0;
  #feature = 0;
  #tool = 0;
  #lighting = WALL;
  /** That of the last line, or -1 if the next does not go on from it. */
  #shade = -1;

  constructor(expectedVertices: number) {
    this.positions = new Growing(Float32Array, 3 * expectedVertices);
    this.shades = new Growing(Uint32Array, expectedVertices);
  }

  /** Ends the path, so that the next line starts another. */
  lift(): void {
    this.#shade = -1;
  }

  describe(feature: number, tool: number): void {
    [this.#feature, this.#tool] = [feature, tool];
    this.#lighting = PATH_FEATURES[feature].isFlat ? FLAT : WALL;
    this.lift();
  }

  line(from: Float64Array, to: Float64Array): void {
    const dx = to[0] - from[0];
    const dy = to[1] - from[1];
    // The cosine of twice the angle from the brightest heading, since a wall looks the same printed either way.
    const facing = ((dx * dx - dy * dy) * COS_TWICE + 2 * dx * dy * SIN_TWICE) / (dx * dx + dy * dy + 1e-12);
    const shade = (this.#lighting.middle + this.#lighting.swing * facing) | 0;
    if (this.#shade < 0 || Math.abs(shade - this.#shade) > CRISP_STEP) {
      this.columns.first.push(this.vertexCount);
      this.columns.feature.push(this.#feature);
      this.columns.tool.push(this.#tool);
      this.#vertex(from, shade);
    }
    this.#vertex(to, shade);
    this.#shade = shade;
    this.lineCount++;
  }

  #vertex(point: Float64Array, shade: number): void {
    const vertex = this.vertexCount++;
    const positions = this.positions.reserve(3 * vertex + 3);
    positions[3 * vertex] = point[0];
    positions[3 * vertex + 1] = point[1];
    positions[3 * vertex + 2] = point[2];
    this.shades.reserve(vertex + 1)[vertex] =
      0xff000000 | (this.bead ? shade | this.bead.code | this.#lighting.mark : 0x010101 * shade);
  }
}
