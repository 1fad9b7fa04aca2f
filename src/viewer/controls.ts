import type { Controls } from "./commands/command.js";
import { cameraControls } from "./features/camera/controls.js";
import { checkControls } from "./features/check/controls.js";
import { colorByControls } from "./features/color-by/controls.js";
import { compareControls } from "./features/compare/controls.js";
import { findingControls } from "./features/findings/controls.js";
import { galleryControls } from "./features/gallery/controls.js";
import { glyphControls } from "./features/glyphs/controls.js";
import { guideControls } from "./features/guides/controls.js";
import { helpControls } from "./features/help/controls.js";
import { infoControls } from "./features/info/controls.js";
import { inputControls } from "./features/inputs/controls.js";
import { jointControls } from "./features/joints/controls.js";
import { layerControls } from "./features/layers/controls.js";
import { lightControls } from "./features/light/controls.js";
import { lookControls } from "./features/look/controls.js";
import { measureControls } from "./features/measure/controls.js";
import { partControls } from "./features/parts/controls.js";
import { pointerControls } from "./features/pointer/controls.js";
import { sectionControls } from "./features/section/controls.js";
import { shareControls } from "./features/share/controls.js";
import { stepControls } from "./features/steps/controls.js";
import { timelineControls } from "./features/timeline/controls.js";
import { variantControls } from "./features/variants/controls.js";
import { versionControls } from "./features/versions/controls.js";
import { walkControls } from "./features/walk/controls.js";

/** Every feature's commands and text. Tools come first, since a key goes to the first of its commands that applies. */
export const CONTROLS: readonly Controls[] = [
  helpControls,
  lightControls,
  measureControls,
  findingControls,
  pointerControls,
  partControls,
  walkControls,
  cameraControls,
  lookControls,
  variantControls,
  glyphControls,
  stepControls,
  timelineControls,
  versionControls,
  infoControls,
  sectionControls,
  layerControls,
  jointControls,
  guideControls,
  colorByControls,
  compareControls,
  checkControls,
  shareControls,
  galleryControls,
  inputControls,
];
