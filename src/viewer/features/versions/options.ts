// The old model, the new one and their changes, of which a diff shows one at a time.

import { Memos } from "../../../memo/memo.js";
import type { Version } from "../../../scene/version.js";
import { option } from "../../options/option.js";
import type { Feature, PartLooks } from "../../view/feature.js";

const options = {
  /** Which of the scene's versions is on show. */
  version: option({ initial: (): number => 0 }),
};

type Rows = typeof options;
declare module "../../options/table.js" {
  interface OptionTable extends Rows {}
}

const layouts = new Memos<Version, PartLooks>();

export const versions: Feature = {
  options,
  layout({ scene, view }) {
    const version = scene.versions.at(view.version);
    return (
      version && layouts.of(version, [], () => new Map(version.hiddenParts.map((part) => [part, { hidden: true }])))
    );
  },
};
