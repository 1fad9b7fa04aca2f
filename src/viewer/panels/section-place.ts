import * as parse from "../options/parsers.js";
import { extentIn } from "../parts/looks.js";
import { sectionAt } from "../view/section.js";
import type { Panel, PanelContext } from "./panel.js";
import { keyName, muted, plain, strong, toned } from "./spans.js";

const WIDTH = 36;
const MAX_TYPED = 24;

/** Takes a coordinate for the section, alone or after an axis. */
export function sectionPlacePanel({ state }: PanelContext, close: () => void): Panel {
  let [typed, isWrong] = ["", false];
  const axis = (): string => state.live?.view.section?.axis ?? state.live?.view.orbit.up.at(-1) ?? "z";
  /** Without the axis, if the user has typed one. */
  const prompt = (): string => (/^[xyz]/.test(typed) ? "" : `${axis()}=`);

  function accept(): void {
    const { live } = state;
    const given = parse.section.read(`${prompt()}${typed}`.replace(/^(.)(?=[-.\d])/, "$1="));
    isWrong = !given;
    if (!live || !given) return;
    const { section, orbit } = live.view;
    const placed = sectionAt(orbit, extentIn(live.scene, live.view).box, given);
    live.set({ section: section?.axis === placed.axis ? { ...placed, removes: section.removes } : placed });
    close();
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
      state.emit("change");
      return true;
    },
  };
}
