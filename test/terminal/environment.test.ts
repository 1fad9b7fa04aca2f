import { expect, it } from "vitest";
import { cellSizeOf, readCapabilities } from "../../src/terminal/capabilities.js";
import { colorDepthOf } from "../../src/terminal/color-depth.js";
import { printable, textWidth } from "../../src/terminal/text.js";

it.for([
  [{ TERM: "xterm-256color" }, "256"],
  [{ TERM: "xterm-256color", COLORTERM: "truecolor" }, "truecolor"],
  [{ TERM: "xterm-kitty" }, "truecolor"],
  [{ TERM: "screen-256color" }, "256"],
  [{ TERM: "linux" }, "16"],
  [{ TERM: "dumb" }, "none"],
  [{ COLORTERM: "truecolor", NO_COLOR: "1" }, "none"],
  [{ COLORTERM: "truecolor", NO_COLOR: "" }, "truecolor"],
  [{ COLORTERM: "truecolor", FORCE_COLOR: "0" }, "none"],
  [{ TERM: "dumb", NO_COLOR: "1", FORCE_COLOR: "1" }, "16"],
  [{ COLORTERM: "truecolor", FORCE_COLOR: "1" }, "truecolor"],
  [{ TERM: "xterm-256color", FORCE_COLOR: "yes" }, "256"],
  [{ TERM: "xterm-256color", FORCE_COLOR: "false" }, "none"],
  [{ TERM: "dumb", FORCE_COLOR: "3" }, "truecolor"],
])("gives %j the depth %s", ([environment, depth]) => {
  expect(colorDepthOf(environment)).toBe(depth);
});

it.for([
  ["\x1bP1$r0;48:2::1:2:3m\x1b\\", { truecolor: true }],
  ["\x1bP1$r48:2:1:2:3m\x1b\\", { truecolor: true }],
  ["\x1bP1$r0;48;2;1;2;3m\x1b\\", { truecolor: true }],
  ["\x1bP1$r0;48:5:16m\x1b\\", undefined],
  ["\x1bP1+r524742=38\x1b\\", { truecolor: true }],
  ["\x1bP0+r524742\x1b\\", undefined],
  ["\x1bP>|tmux 3.3a\x1b\\", { program: "tmux", truecolor: true }],
  ["\x1b]11;rgb:ffff/8080/0000\x07", { background: 0xff8000 }],
  ["\x1b]11;rgb:f/8/0\x1b\\", { background: 0xff8800 }],
  ["\x1b[6;18;9t", { cell: { width: 9, height: 18 } }],
  ["\x1b[6;0;0t", undefined],
  ["\x1b[?1;0;16S", { sixelColors: 16 }],
  ["\x1b[?2;0;900;570S", { sixelArea: { width: 900, height: 570 } }],
  ["\x1b[?2;3;0S", undefined],
  ["\x1b[?63;1;4;22c", { model: 63, sixel: true }],
  ["\x1b[?4;6c", { model: 4, sixel: false }],
  ["\x1b[>1;95;0c", { program: "apple" }],
  ["\x1b[>0;95;0c", { program: "other" }],
  ["\x1b[>83;40900;0c", { program: "screen" }],
  ["\x1b_Gi=31;OK\x1b\\", { kitty: true }],
  ["\x1b_Gi=31;ENOTSUPPORTED\x1b\\", undefined],
])("reads the reply %j", ([reply, capabilities]) => {
  expect(readCapabilities(reply)).toEqual(capabilities);
});

it("finds a cell's size from the text area's, and ignores absurd ones", () => {
  expect(cellSizeOf({ textArea: { width: 720, height: 432 } }, 80, 24)).toEqual({ width: 9, height: 18 });
  expect(cellSizeOf({ cell: { width: 9000, height: 18000 } }, 80, 24)).toBeUndefined();
});

it("finds it from the room for sixels, unless xterm has cut that down to its limit", () => {
  const cellFrom = (area) => {
    const limit = readCapabilities("\x1b[?2;0;1000;1000S");
    return cellSizeOf(readCapabilities(`\x1b[?2;0;${area}S`, limit), 100, 30);
  };
  expect(cellFrom("900;570")).toEqual({ width: 9, height: 19 });
  expect(cellFrom("1000;660")).toBeUndefined();
});

it("makes text printable without touching ordinary names", () => {
  expect(printable("a\x1b]0;x\x07\n\x9b\u202eb")).toBe("a\ufffd]0;x\ufffd\ufffd\ufffd\ufffdb");
  expect(printable("pièce 漢字 😀.obj")).toBe("pièce 漢字 😀.obj");
  expect(textWidth("e\u0301漢😀")).toBe(5);
});
