import { Memos } from "../../../memo/memo.js";
import type { Controls } from "../../commands/command.js";
import { hasOtherInputs } from "../../commands/command.js";
import type { ViewerState } from "../../state/state.js";
import { Gallery } from "./gallery.js";
import { Thumbnails } from "./thumbnails.js";

/** Each viewer keeps its thumbnails from one opening of the gallery to the next. */
const thumbnails = new Memos<ViewerState, Thumbnails>();

export const galleryControls: Controls = {
  commands: [
    {
      name: "thumbnails",
      help: "show all inputs as thumbnails",
      keys: ["S-t"],
      needsNoModel: true,
      when: hasOtherInputs,
      run({ state, screen, host }) {
        const kept = thumbnails.of(state, [], () => new Thumbnails(state, host.takeTurn ?? ((work) => work())));
        state.coverWith(new Gallery(state, screen, kept));
      },
    },
  ],
};
