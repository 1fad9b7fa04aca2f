import { offUnlessGiven, onOrOff, option, valued } from "../../options/option.js";
import * as parse from "../../options/parsers.js";
import type { Feature } from "../../view/feature.js";

const options = {
  printCheck: option({ flag: onOrOff("Show what rastty check finds"), initial: offUnlessGiven, keptOnTab: true }),
  minWall: option({
    flag: valued("For the check: the thinnest wall allowed, in the file's units", parse.length),
    initial: (given) => given,
  }),
  minGap: option({
    flag: valued("For the check: the least gap between parts; 0 lets them touch", {
      ...parse.number(0, Number.MAX_VALUE),
      expected: "a length of 0 or more",
    }),
    initial: (given) => given,
  }),
  bed: option({
    flag: valued("For the check: the printer's width, depth and height, as XxYxZ", parse.boxSize),
    initial: (given) => given,
  }),
};

const FOR_CHECK = "it is for --print-check";

export const check: Feature<typeof options> = {
  options,
  unused: ({ view }) => (view.printCheck ? {} : { minWall: FOR_CHECK, minGap: FOR_CHECK, bed: FOR_CHECK }),
  guides: (shot) => (shot.view.printCheck ? import("./faults.js").then(({ faultGuides }) => faultGuides(shot)) : []),
};
