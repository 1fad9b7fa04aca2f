import type { Command, Controls, ViewerContext } from "../../commands/command.js";
import { hasOtherInputs } from "../../commands/command.js";

const quit = ({ state }: ViewerContext): void => state.close();

const keepView = (name: string, help: string, keeps?: boolean): Command => ({
  name,
  help,
  needsNoModel: true,
  run({ state: { playlist } }) {
    playlist.keepsView = keeps ?? !playlist.keepsView;
    return playlist.keepsView ? "Tab keeps this view" : "Tab fits the view to each input";
  },
});

export const inputControls: Controls = {
  commands: [
    {
      name: "next-input",
      help: "next input",
      keys: ["tab"],
      needsNoModel: true,
      when: hasOtherInputs,
      run: ({ state }) => state.step(1),
    },
    {
      name: "previous-input",
      help: "previous input",
      keys: ["S-tab"],
      needsNoModel: true,
      when: hasOtherInputs,
      run: ({ state }) => state.step(-1),
    },
    { ...keepView("toggle-keep-view", "keep this view for the next input, or not"), keys: ["S-k"] },
    keepView("keep-view", "keep this view for each input", true),
    keepView("no-keep-view", "fit the view to each input", false),
    {
      name: "suspend",
      help: "go to the shell, until fg",
      keys: ["C-z"],
      needsNoModel: true,
      when: ({ host }) => host.suspend !== undefined,
      run: ({ host }) => host.suspend?.(),
    },
    { name: "quit", help: "quit", isSuggested: true, keys: ["q", "C-c"], needsNoModel: true, run: quit },
    {
      name: "leave",
      help: "quit, if nothing else is open",
      keys: ["escape"],
      needsNoModel: true,
      // One Esc too many must not end a presentation, or drop someone out of it.
      when: ({ host }) => !host.presents && !host.follows,
      run: quit,
    },
  ],
};
