import { offUnlessGiven, onOrOff, option, valued } from "../../options/option.js";
import * as parse from "../../options/parsers.js";
import type { Feature } from "../../view/feature.js";

const options = {
  printCheck: option({ flag: onOrOff("Show what rastty check finds"), initial: offUnlessGiven, keptOnTab: true }),
  minWall: option({
    flag: valued("For the check: the thinnest wall allowed, in the file's units", parse.length),
    initial: (given) => given,
  }),
  bed: option({
    flag: valued("For the check: the printer's width, depth and height, as XxYxZ", parse.boxSize),
    initial: (given) => given,
  }),
};

type Rows = typeof options;
declare module "../../options/table.js" {
  interface OptionTable extends Rows {}
}

export const check: Feature = {
  options,
  unused: ({ view }) => (view.printCheck ? {} : { minWall: "it is for --print-check", bed: "it is for --print-check" }),
  guides: async (shot) => (shot.view.printCheck ? (await import("./faults.js")).faultGuides(shot) : []),
};
