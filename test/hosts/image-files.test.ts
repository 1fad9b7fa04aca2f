import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { expect, it } from "vitest";
import { ImageFiles } from "../../src/hosts/image-files.js";

it("writes private files, stops while the terminal leaves them unread, and leaves none behind", () => {
  const files = new ImageFiles();
  const paths = Array.from({ length: 20 }, () => files.write(Uint8Array.of(1, 2, 3))).filter(Boolean);
  expect([paths.length, [...readFileSync(paths[0])], statSync(paths[0]).mode & 0o777]).toEqual([8, [1, 2, 3], 0o600]);
  rmSync(paths[0]);
  paths.push(files.write(Uint8Array.of(4)));
  expect(paths.at(-1)).toContain("tty-graphics-protocol");
  files.clear();
  expect(paths.filter((path) => existsSync(path))).toEqual([]);
});
