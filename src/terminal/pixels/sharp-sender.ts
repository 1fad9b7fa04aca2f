import type { SharpPicture } from "../../image/framebuffer.js";
import type { Link } from "../link.js";
import type { ImageStyle } from "./protocols.js";
import { SharpLayer } from "./sharp-layer.js";

/** The link is timed with this many probes. The first is small, and each other takes about so long by the one before. */
const PROBES = { count: 3, leastBytes: 2048, mostBytes: 32_768, ms: 50 };
/** The milliseconds after which the link is timed again, at the next rest. */
const TRUSTED_MS = { usable: 60_000, otherwise: 10_000 };
/** tmux answers for the terminal outside it, so that cannot be timed. It is on this machine. */
const TMUX_BYTES_PER_SECOND = 8e6;

/**
 * Decides whether a terminal gets sharp pictures, and keeps their frames coming. It times the link itself: the speed
 * that frames show is too high where SSH compresses their text, and is guesswork after a few small ones.
 */
export class SharpSender {
  readonly #link: Link;
  readonly #drawAgain: () => void;
  #bytesPerSecond: number | undefined;
  #timedAt = -Infinity;
  #isRefused = false;
  #current: { readonly still: object; readonly style: string; readonly layer: SharpLayer } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #secondOpinion: NodeJS.Timeout | undefined;

  constructor(link: Link, drawAgain: () => void) {
    this.#link = link;
    this.#drawAgain = drawAgain;
  }

  /** Whether a sharp picture is worth drawing. While that is not known it is found out, and `drawAgain` then called. */
  isWanted(style: ImageStyle): boolean {
    const age = performance.now() - this.#timedAt;
    if (age > (this.#isUsable ? TRUSTED_MS.usable : TRUSTED_MS.otherwise) && this.#link.isOpen) {
      this.#timedAt = performance.now();
      if (style.usesPlaceholders) [this.#bytesPerSecond, this.#isRefused] = [TMUX_BYTES_PER_SECOND, false];
      else this.#probe(style, PROBES.leastBytes, []);
    }
    return this.#isUsable;
  }

  get #isUsable(): boolean {
    return this.#bytesPerSecond !== undefined && !this.#isRefused;
  }

  /** The layer that shows a frame's sharp picture, if it is to be shown. Call `sent` after the frame. */
  layerFor(sharp: SharpPicture | undefined, style: ImageStyle | undefined): SharpLayer | undefined {
    this.stop();
    if (!sharp || !style || this.#isRefused || this.#bytesPerSecond === undefined) {
      this.#current = undefined;
      return undefined;
    }
    const key = JSON.stringify(style);
    if (this.#current?.still !== sharp.still || this.#current.style !== key) {
      this.#current = {
        still: sharp.still,
        style: key,
        layer: new SharpLayer(sharp.picture, style, this.#bytesPerSecond),
      };
    }
    this.#current.layer.picture = sharp.picture;
    return this.#current.layer;
  }

  sent(): void {
    const layer = this.#current?.layer;
    // The first timing may have met a terminal that was still starting, so after a refusal the link is timed once more.
    if (layer?.isRefused) this.#secondOpinion ??= setTimeout(this.#drawAgain, TRUSTED_MS.otherwise).unref();
    if (layer?.isRefused) this.#isRefused = true;
    const delay = layer?.delay;
    if (delay !== undefined) this.#timer = setTimeout(this.#drawAgain, delay);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** The time between the answers before and after some noise is what the link took to carry it. */
  #probe(style: ImageStyle, bytes: number, speeds: readonly number[]): void {
    let start = 0;
    this.#link.ask("", () => {
      start = performance.now();
    });
    this.#link.ask(noise(style, bytes), () => {
      if (!this.#link.isOpen) return;
      const bytesPerMs = bytes / (performance.now() - start);
      const all = [...speeds, 1000 * bytesPerMs];
      const next = Math.max(PROBES.leastBytes, Math.min(bytesPerMs * PROBES.ms, 4 * bytes, PROBES.mostBytes));
      if (all.length < PROBES.count) return this.#probe(style, next, all);
      [this.#bytesPerSecond, this.#isRefused] = [all.sort((a, b) => a - b)[all.length >> 1], false];
      this.#drawAgain();
    });
  }
}

/** About so many bytes that compress as little as an image does, and that the terminal ignores. */
function noise({ protocol }: ImageStyle, bytes: number): string {
  const pixels = 256;
  const piece = (): string => {
    const text = Buffer.from(Array.from({ length: 3 * pixels }, () => 256 * Math.random())).toString("base64");
    // A query about an image, which kitty does not keep; or a command that no terminal has, of which kitty would complain.
    return protocol === "kitty" ? `\x1b_Ga=q,i=33,q=2,f=24,s=${pixels},v=1;${text}\x1b\\` : `\x1b]7261;${text}\x1b\\`;
  };
  return Array.from({ length: Math.round(bytes / (4 * pixels)) }, piece).join("");
}
