// Taking a view elsewhere: as a picture, or as the options that draw it.
import type { Context, Controls } from "../../commands/command.js";
import type { ViewerState } from "../../state/state.js";
import { argumentsFor, quoted } from "./command-line.js";
import { takeSnapshot } from "./snapshot.js";

/** The viewers that are saving a picture. */
const saving = new WeakSet<ViewerState>();

async function save({ state, live, screen, host }: Context): Promise<void> {
  saving.add(state);
  try {
    const picture = state.keepScenesFor(takeSnapshot(live.shot, state.renderer, screen.viewport, screen.backdrop));
    state.say(`saved ${await host.savePicture?.(picture, state.playlist.name)}`);
  } catch (error) {
    state.warn((error as Error).message);
  }
  saving.delete(state);
}

export const shareControls: Controls = {
  title: "Viewer",
  commands: [
    {
      name: "snapshot",
      help: "save a PNG",
      keys: ["p"],
      // A held key or pasted text would else fill the folder, and the viewer would crawl meanwhile.
      when: ({ state, host }) => host.savePicture !== undefined && (!saving.has(state) || "saving…"),
      run(context) {
        void save(context);
        return "saving…";
      },
    },
    {
      name: "print-options",
      help: "print the options that draw this view",
      keys: ["S-y"],
      run({ state, live, controls }) {
        // So that the picture stays the one that the options draw.
        live.pause();
        state.print(argumentsFor(live.wantedShot, state.settings, controls).map(quoted).join(" "));
      },
    },
  ],
};
