import type { Context, Controls } from "../../commands/command.js";
import { keyName, muted, strong } from "../../text/spans.js";

const [CHANGES, OLD, NEW] = [0, 1, 2];

const isDiff = ({ live }: Context): true | string =>
  live.scene.versions.length > 0 || "no versions: rastty diff OLD NEW shows two";

export const versionControls: Controls = {
  title: "Inspect",
  commands: [
    {
      name: "other-version",
      help: "show a diff's old model, or its new",
      isSuggested: true,
      keys: ["z"],
      when: isDiff,
      run: ({ live }) => live.set({ version: live.view.version === OLD ? NEW : OLD }),
    },
    {
      name: "changes",
      help: "show a diff's changes",
      isSuggested: true,
      keys: ["S-z"],
      when: isDiff,
      run: ({ live }) => live.set({ version: CHANGES }),
    },
  ],
  reading({ scene, view }) {
    const [changes, ...sides] = scene.versions.map(({ name }, at) =>
      (at === view.version ? strong : muted)(`${name} `),
    );
    return changes ? [[keyName("Z "), changes, keyName(" z "), ...sides]] : [];
  },
  legend: ({ scene, view }) => [...(scene.versions.at(view.version)?.key ?? [])],
};
