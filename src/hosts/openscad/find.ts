import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { namesIn, statOf } from "../paths.js";

/** The absolute path of OpenSCAD. The installers for macOS and Windows do not put it on the PATH. */
export async function findOpenscad(platform = process.platform, env = process.env): Promise<string | undefined> {
  const names = platform === "win32" ? ["openscad.exe"] : ["openscad", "openscad-nightly"];
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const candidates = names.flatMap((name) => folders.map((folder) => resolve(folder, name)));
  if (platform === "darwin") {
    const parents = ["/Applications", join(env.HOME ?? homedir(), "Applications")];
    candidates.push(...(await installedIn(parents, "Contents/MacOS/OpenSCAD")));
  } else if (platform === "win32") {
    const parents = [
      env.ProgramFiles,
      env["ProgramFiles(x86)"],
      env.LOCALAPPDATA && join(env.LOCALAPPDATA, "Programs"),
    ];
    candidates.push(...(await installedIn(parents, "openscad.exe")));
  }
  return candidates.find(isExecutable);
}

/** A folder's name may have a version, as in `OpenSCAD-2021.01.app` or `OpenSCAD (Nightly)`. The plainest comes first. */
async function installedIn(parents: readonly (string | undefined)[], program: string): Promise<string[]> {
  const paths: string[] = [];
  for (const parent of parents) {
    if (!parent) continue;
    const names = (await namesIn(parent).catch(() => [])).filter((name) => /^openscad/i.test(name));
    names.sort((a, b) => a.length - b.length || b.localeCompare(a));
    paths.push(...names.map((name) => join(parent, name, program)));
  }
  return paths;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statOf(path)?.isFile() === true;
  } catch {
    return false;
  }
}
