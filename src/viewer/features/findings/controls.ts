import type { Controls } from "../../commands/command.js";
import * as parse from "../../options/parsers.js";
import { plain, strong } from "../../text/spans.js";
import type { Shot } from "../../view/feature.js";
import { goTo, type Listed, listedFindings } from "./list.js";
import { FINDING_COLOR } from "./options.js";
import { findingsPanel } from "./panel.js";

/** Waits until the model has been measured. */
function listIn(shot: Shot): Promise<Listed[]> {
  return new Promise((resolve, reject) => {
    const onAnalysis = (error?: Error): void => {
      const list = error?.message ?? listedFindings({ ...shot, onAnalysis });
      if (typeof list === "string") reject(new Error(`not measured: ${list}`));
      else if (list) resolve(list);
    };
    onAnalysis();
  });
}

export const findingControls: Controls = {
  commands: [
    {
      name: "findings",
      help: "list holes, clashes and gaps",
      keys: ["#"],
      needsNoModel: true,
      run: ({ panel, state }) => panel.toggle("findings", () => findingsPanel(state)),
    },
    {
      name: "finding",
      help: "go to a line of that list",
      argument: parse.wholeNumber(1, 1e9),
      async run({ live }, number: number) {
        const list = await listIn(live.shot);
        if (number > list.length) throw new Error(`the list ends at ${list.length}`);
        goTo(live, list, number - 1);
      },
    },
    {
      name: "no-finding",
      help: "unmark the finding",
      keys: ["escape"],
      when: ({ live }) => live.view.finding !== undefined,
      run: ({ live }) => live.set({ finding: undefined }),
    },
  ],
  reading: ({ view }) =>
    view.finding?.text.map((line, at) => [at === 0 ? { ...strong(line), foreground: FINDING_COLOR } : plain(line)]) ??
    [],
};
