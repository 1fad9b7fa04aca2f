const KEY_LABELS: Readonly<Record<string, string>> = {
  ...{ escape: "Esc", return: "Enter", tab: "Tab", pagedown: "PageDown", pageup: "PageUp" },
  "double-click": "double click",
};

/** A key as the help and the manual write it. */
export function keyLabel(key: string): string {
  const [, modifier, name] = /^(?:([CS])-)?(.+)$/.exec(key) ?? [];
  if (modifier && name.length === 1) return (modifier === "C" ? "Ctrl+" : "") + name.toUpperCase();
  return (modifier ? "Shift+" : "") + (KEY_LABELS[name] ?? name);
}

/** A line of text after a key that edits it. Undefined for any other key. */
export function edited(text: string, key: string, typed: string, maxLength: number): string | undefined {
  if (key === "backspace") return [...text].slice(0, -1).join("");
  if (key === "C-u") return "";
  if (key === "C-w") return text.replace(/\S*\s*$/, "");
  if (!/^\P{C}$/u.test(typed)) return undefined;
  return text.length < maxLength ? text + typed : text;
}
