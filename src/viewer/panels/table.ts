import { helpPanel } from "./help.js";
import { infoPanel } from "./info.js";
import type { Panel, PanelContext } from "./panel.js";
import { partsPanel } from "./parts.js";
import { sectionPlacePanel } from "./section-place.js";

/** Every panel, by the name that its key opens it with. */
export const PANELS = {
  help: helpPanel,
  info: infoPanel,
  parts: partsPanel,
  sectionPlace: sectionPlacePanel,
} satisfies Record<string, (context: PanelContext, close: () => void) => Panel>;

export type PanelName = keyof typeof PANELS;
