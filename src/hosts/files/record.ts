// The commands that record what the user does.

import { toHex } from "../../image/color.js";
import { lackingText } from "../../image/font.js";
import type { Framebuffer } from "../../image/framebuffer.js";
import type { CellGrid } from "../../terminal/cells.js";
import type { Controls, ViewerContext } from "../../viewer/commands/command.js";
import * as parse from "../../viewer/options/parsers.js";
import { HALF_BLOCKS } from "../export/encoder.js";
import { EXPORT_FORMATS } from "../export/formats.js";
import { THEME } from "../export/theme.js";
import { writeNewFile } from "./new-file.js";
import { Recording } from "./recording.js";

type Kind = "gif" | "cast";

const KINDS = parse.oneOf(["gif", "cast"]);

export function recordControls(): Controls {
  let finish: (() => void) | undefined;

  function start({ state, screen }: ViewerContext, kind: Kind = "gif"): void {
    const [recording, { name }] = [new Recording(), state.playlist];
    const add = (picture: Framebuffer, text: CellGrid | undefined): void => {
      if (text) recording.add(picture, text);
      if (recording.isFull) stop();
    };
    const stop = (): void => {
      finish = undefined;
      state.off("shown", add).off("close", stop).say("saving the recording…");
      const background = screen.backdrop ? toHex(screen.backdrop) : THEME.background;
      void state.keepScenesFor(
        write(recording, kind, name, background, (line) => state.warn(line)).then(
          (path) => state.print(`saved ${path}`),
          (error) => state.warn(error.message),
        ),
      );
    };
    finish = stop;
    // Quitting ends it too, and nothing is lost.
    state.on("shown", add).prependOnceListener("close", stop);
  }

  return {
    commands: [
      {
        name: "record",
        help: "record a GIF, or a cast",
        keys: ["C-r"],
        argument: { ...KINDS, read: (text) => KINDS.read(text || "gif") },
        needsNoModel: true,
        when: () => !finish,
        run: start,
      },
      {
        name: "stop-recording",
        help: "stop recording, and save it",
        keys: ["C-r"],
        needsNoModel: true,
        isSuggested: true,
        when: () => finish !== undefined,
        run: () => finish?.(),
      },
    ],
    status: () => finish && { text: "recording: Ctrl+R stops", short: "recording", tone: "error", priority: 91 },
  };
}

async function write(
  recording: Recording,
  kind: Kind,
  inputName: string,
  background: number,
  warn: (line: string) => void,
): Promise<string> {
  const lacking = new Set<string>();
  const clip = recording.clip(kind === "gif" ? { background, lacking } : undefined);
  if (clip.frames === 0) throw new Error("nothing was recorded");
  const encode = await EXPORT_FORMATS[kind].load();
  const path = await writeNewFile(inputName, kind, encode(clip, HALF_BLOCKS, warn));
  if (lacking.size > 0) warn(`${path}: ${lackingText(lacking)}`);
  return path;
}
