import { colorChoices, noSuchProperty } from "../../../scene/color-by.js";
import type { Part } from "../../../scene/parts.js";
import { partsOf } from "../../../scene/parts.js";
import type { Range } from "../../../scene/value-survey.js";
import { inModes, MODES_WITH, option, valued } from "../../options/option.js";
import * as parse from "../../options/parsers.js";
import type { Feature } from "../../view/feature.js";
import { looksOf } from "../../view/looks.js";

const options = {
  colorBy: option({
    flag: {
      ...inModes(MODES_WITH.colors, valued("Colour by height, or by a value that the vertices have", parse.name)),
      complete: colorChoices,
    },
    initial(given, { scene }): string | undefined {
      if (given === undefined) return scene.deviation;
      if (colorChoices(scene).includes(given)) return given;
      throw new Error(noSuchProperty(given, colorChoices(scene)));
    },
    reloaded: (property, { scene }) => colorChoices(scene).find((choice) => choice === property),
    preparing: () => "colouring",
  }),
  colorRange: option({
    flag: inModes(MODES_WITH.colors, valued("LOW,HIGH: the ends of --color-by's scale", parse.range)),
    initial: (given): Range | undefined => given,
  }),
};

export const colorBy: Feature<typeof options> = {
  options,
  unused(shot) {
    const looks = shot.view.colorBy === undefined ? undefined : looksOf(shot);
    const isTinted = ({ index }: Part): boolean => Boolean(looks?.get(index)?.hidden || looks?.get(index)?.tint);
    const colorBy = looks !== undefined && partsOf(shot.scene).every(isTinted) && "each part has a colour of its own";
    return { colorBy, colorRange: shot.view.colorBy === undefined && "it is for --color-by" };
  },
};
