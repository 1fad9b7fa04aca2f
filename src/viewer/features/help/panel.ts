import type { ViewerContext } from "../../commands/command.js";
import { verdictOn } from "../../commands/controller.js";
import type { Panel } from "../../commands/panel.js";
import type { PanelSpec } from "../../text/box.js";
import { FRAME } from "../../text/box.js";
import { keyName, type Line, muted, padded, plain, strong, widthOf } from "../../text/spans.js";

const GUTTER = 3;
/** How to move and how to quit come first, so that they are on the first page however many other keys there are. */
const COMMONEST = ["Viewer", "Move"];
const MORE: Line = [keyName("?"), muted(" more keys")];

interface HelpGroup {
  readonly title: string;
  readonly entries: readonly { readonly label: string; readonly help: string }[];
}

const GESTURES = [
  { label: "drag", help: "turn" },
  { label: "right drag", help: "pan" },
  { label: "wheel", help: "zoom to the pointer" },
];

/** It lists the keys of the commands that apply, or that can say why they do not. */
export function helpPanel(context: ViewerContext): Panel {
  const titles = new Set([...COMMONEST, ...context.controls.map(({ title }) => title)]);
  const entriesOf = (title: string): HelpGroup["entries"] =>
    context.controls
      .flatMap((controls) => (controls.title === title ? controls.commands : []))
      .filter(
        (command) =>
          command.keys && verdictOn(command, context) !== false && (command.needsNoModel || context.state.live),
      )
      .map(({ keys = [], help }) => ({ label: keyLabel(keys[0]), help }));
  const groups = [
    ...[...titles].map((title) => ({ title, entries: entriesOf(title) })),
    { title: "Mouse", entries: GESTURES },
  ];
  const listed = groups.filter(({ entries }) => entries.length > 0);
  return { place: "middle", content: (columns, rows) => helpContent(listed, columns, rows) };
}

const KEY_LABELS: Readonly<Record<string, string>> = {
  escape: "Esc",
  return: "Enter",
  tab: "Tab",
  pagedown: "PageDown",
  pageup: "PageUp",
};

/** A key as the help and the manual write it. */
export function keyLabel(key: string): string {
  const [, modifier, name] = /^(?:([CS])-)?(.+)$/.exec(key) ?? [];
  if (modifier && name.length === 1) return (modifier === "C" ? "Ctrl+" : "") + name.toUpperCase();
  return (modifier ? "Shift+" : "") + (KEY_LABELS[name] ?? name);
}

/** In one column or two, whichever the window has room for. */
function helpContent(groups: readonly HelpGroup[], columns: number, rows: number): PanelSpec {
  const all = groups.flatMap((group) => [[], ...columnOf([group])]).slice(1);
  const [indent, room] = [widest(all) + GUTTER, rows - FRAME.rows - 1];
  let lines = all;
  if (room > 0 && indent + widest(all) + FRAME.columns <= columns) {
    lines = [];
    for (let top = 0; top < all.length; top += 2 * room) {
      lines.push(
        ...all.slice(top, top + room).map((left, row) => [...padded(left, indent), ...(all[top + room + row] ?? [])]),
      );
      if (top + 2 * room < all.length) lines.push(MORE);
    }
  }
  return { title: "Keys", lines, width: Math.min(columns, widest(lines) + FRAME.columns), maxHeight: rows };
}

function columnOf(groups: readonly HelpGroup[]): Line[] {
  const labelWidth = Math.max(...groups.flatMap(({ entries }) => entries.map(({ label }) => label.length)));
  const lines = groups.flatMap(({ title, entries }) => [
    [],
    [strong(title)],
    ...entries.map(({ label, help }) => [keyName(label.padEnd(labelWidth + 2)), plain(help)]),
  ]);
  return lines.slice(1);
}

const widest = (lines: readonly Line[]): number => Math.max(...lines.map(widthOf));
