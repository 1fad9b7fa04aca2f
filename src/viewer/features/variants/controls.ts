import type { Controls } from "../../commands/command.js";
import { neighbor } from "../../commands/option-commands.js";
import { nameFor } from "../../options/named.js";
import { muted, strong } from "../../text/spans.js";

export const variantControls: Controls = {
  commands: [
    {
      name: "next-variant",
      help: "show the file's next set of materials",
      isSuggested: true,
      when: ({ live }) => live.scene.variants.length > 0 || "the file has no variants",
      run: ({ live }) => live.set({ variant: neighbor([undefined, ...live.scene.variants.keys()], live.view.variant) }),
    },
  ],
  printed: ({ scene, view: { variant } }) =>
    variant === undefined ? {} : { variant: nameFor(scene.variants, variant) },
  reading: ({ scene: { variants }, view: { variant } }) =>
    variant === undefined
      ? []
      : [[muted(`variant ${variant + 1}/${variants.length} `), strong(variants[variant].name)]],
};
