import { indexNamed, namesOf } from "../../options/named.js";
import { inModes, MODES_WITH, option, valued } from "../../options/option.js";
import * as parse from "../../options/parsers.js";
import type { Feature } from "../../view/feature.js";

const options = {
  /** Which of the scene's sets of materials is on show, if not the objects' own. */
  variant: option({
    flag: {
      ...inModes(MODES_WITH.colors, valued("One of a glTF file's sets of materials, by name or number", parse.name)),
      complete: (scene) => namesOf(scene.variants),
    },
    initial: (given, { scene }): number | undefined =>
      given === undefined ? undefined : indexNamed(scene.variants, given, "variant"),
    reloaded: (index, { scene }) => (index !== undefined && index < scene.variants.length ? index : undefined),
  }),
};

export const variants: Feature<typeof options> = { options };
