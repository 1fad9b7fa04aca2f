import { type Description, describeRows, descriptionOf } from "../../../inspect/info/describe.js";
import { type Measures, measureInstances } from "../../../inspect/info/measures.js";
import { Memos } from "../../../memo/memo.js";
import { instancesOf } from "../../../scene/instances.js";
import { Job } from "../../../threads/job.js";
import { Analysis } from "../../analysis/analysis.js";
import type { Controls } from "../../commands/command.js";
import type { Playlist } from "../../state/playlist.js";
import type { PanelSpec } from "../../text/box.js";
import { FRAME } from "../../text/box.js";
import { filledRows, type Line, muted, plain, shortened, toned, widthOf } from "../../text/spans.js";

const LABEL_WIDTH = 12;
const MAX_WIDTH = 52;
/** A list of animations or properties is cut off after this many characters. */
const MAX_TEXT = 400;

const descriptions = new Memos<Measures, Description>();
const analysis = new Analysis<typeof measureInstances>({
  job: new Job("measureInstances", { here: measureInstances }),
  argumentsFor: (scene) => [instancesOf(scene)],
});

export const infoControls: Controls = {
  commands: [
    {
      name: "info",
      help: "sizes, counts and warnings",
      keys: ["i"],
      needsNoModel: true,
      run: ({ panel, state }) =>
        panel.toggle("info", () => ({ place: "right", content: (...size) => infoContent(state.playlist, ...size) })),
    },
  ],
};

function infoContent({ name, live, warnings }: Playlist, columns: number, rows: number): PanelSpec | undefined {
  if (!live) return undefined;
  const measures = analysis.of(live.shot);
  const description = measures && descriptions.of(measures, [], () => descriptionOf(live.shot.scene, measures));
  const facts = description ? describeRows(description) : [["", "examining…"]];
  const most = Math.min(columns, MAX_WIDTH);
  // A list is broken after its commas, so that it stays in its column.
  const table = facts.flatMap(([label, text]) =>
    filledRows(shortened(text, MAX_TEXT).split(/(?<=,) /), most - FRAME.columns - LABEL_WIDTH).map((part, row) => [
      muted((row === 0 ? label : "").padEnd(LABEL_WIDTH)),
      plain(part),
    ]),
  );
  const lines: Line[] = [...table, ...warnings.flatMap((warning) => [[], [toned("warning", warning)]])];
  const width = Math.min(most, Math.max(...lines.map(widthOf)) + FRAME.columns);
  return { title: name, lines, width, maxHeight: rows };
}
