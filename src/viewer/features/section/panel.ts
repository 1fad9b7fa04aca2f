import type { ViewerContext } from "../../commands/command.js";
import { applySettings } from "../../commands/option-commands.js";
import type { Panel } from "../../commands/panel.js";
import { keyName, muted, plain, strong, toned } from "../../text/spans.js";
import { nearSide, sectionParser } from "./options.js";

const WIDTH = 36;
const MAX_TYPED = 24;

/** Takes a coordinate for the section, alone or after an axis. */
export function sectionPlacePanel({ state, panel }: ViewerContext): Panel {
  let [typed, isWrong] = ["", false];
  const axis = (): string => state.live?.view.section?.axis ?? state.live?.view.orbit.up.at(-1) ?? "z";
  /** Without the axis, if the user has typed one. */
  const prompt = (): string => (/^[xyz]/.test(typed) ? "" : `${axis()}=`);

  function accept(): void {
    const { live } = state;
    const given = sectionParser.read(`${prompt()}${typed}`.replace(/^(.)(?=[-.\d])/, "$1="));
    isWrong = !given;
    if (!live || !given) return;
    const { section, orbit } = live.view;
    // The same side stays away.
    const flipSection = section?.axis === given.axis && section.removes !== nearSide(orbit, given.axis);
    applySettings(live, { section: given, flipSection });
    panel.close();
  }

  return {
    place: "middle",
    content: (columns, rows) => ({
      title: "Section at",
      width: Math.min(columns, WIDTH),
      maxHeight: rows,
      lines: [
        [muted(prompt()), strong(typed), plain("_")],
        isWrong
          ? [toned("error", "type 12.5, or x=12.5")]
          : [keyName("Enter"), muted(" cut  "), keyName("Esc"), muted(" cancel")],
      ],
    }),
    onKey(name, key) {
      if (name === "return" || name === "enter") accept();
      else if (name === "backspace") typed = typed.slice(0, -1);
      else if (/^[-\d.=:xyz]$/.test(key)) typed = (typed + key).slice(0, MAX_TYPED);
      else return false;
      return true;
    },
  };
}
