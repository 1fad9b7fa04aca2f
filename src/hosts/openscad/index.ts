import { dirname, join, resolve } from "node:path";
import { readScene } from "../../formats/index.js";
import { FormatError } from "../../formats/reader.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { stage } from "../../threads/steps.js";
import type { Neighbors } from "../neighbors.js";
import { followLinks } from "../paths.js";
import { outOfReach, Reach } from "../reach.js";
import { readFile } from "../read-file.js";
import { filledOutlines } from "./flat.js";
import { type Run, type RunRequest, runOpenscad } from "./run.js";
import { isInstalledLibrary, libraryFolders, namedSources } from "./sources.js";

const BUILDING = 0.9;
const MOST_WARNINGS = 5;
const EMPTY_MESSAGE = "is empty.";
const FLAT = "is not a 3D object.";
const PLACE = /,? in file "?([^"]+?)"?, line (\d+)/;

/**
 * Builds an OpenSCAD program. Each file that it needs joins `neighbors.touched`, even if the build fails. With `roots`, it
 * may read only from those, its own folder and OpenSCAD's libraries.
 */
export async function buildProgram(
  path: string,
  assignments: readonly string[],
  neighbors: Neighbors,
  roots: readonly string[] | undefined,
  observer: LoadObserver,
): Promise<Scene> {
  await readFile(path, path);
  const reach = roots && new Reach([...roots, ...libraryFolders()], path);
  const admit = (files: Iterable<string>): void => {
    for (const file of files) neighbors.touched.add(file);
    const isRefused = (file: string): boolean =>
      followLinks(file) !== followLinks(path) && !reach?.admit(file) && !isInstalledLibrary(followLinks(file) ?? "");
    const refused = reach && [...files].find(isRefused);
    if (refused) throw new FormatError({ name: path }, `${refused} ${outOfReach("the program's folder")}`);
  };
  admit(await namedSources(path));
  const { model, complaints, echoes } = await buildAnyShape(async (request) => {
    const run = await runOpenscad(path, request, assignments, stage(observer, 0, BUILDING));
    // Names that the program computes are known only afterwards, but before anything of its result is shown.
    admit(run.dependencies);
    return run;
  });

  for (const line of echoes) observer.warn(`${path}: ${line}`);
  const warnings = complaints.filter((line) => line.startsWith("WARNING"));
  const [error] = complaints.filter((line) => !line.startsWith("WARNING"));
  if (!model) {
    const broken = PLACE.exec(error)?.[1];
    if (broken) neighbors.touched.add(resolve(dirname(path), broken));
    // When nothing comes of a program, a warning usually says why.
    const isEmpty = error.endsWith(EMPTY_MESSAGE) && warnings.length > 0;
    throw faultOf(path, isEmpty ? `${warnings[0].replace(/\.$/, "")}, so the result is empty` : error);
  }
  for (const line of [...new Set(complaints)].slice(0, MOST_WARNINGS)) observer.warn(faultOf(path, line).message);
  const scene = await readScene(neighbors.file(path, model, { reach }), stage(observer, BUILDING, 1));
  scene.up = "z";
  scene.provenance = { format: "OpenSCAD" };
  return scene;
}

/**
 * The final shape, as OFF, since that is what is printed and measured. A program that has none is built as a preview, and
 * one in two dimensions becomes a sheet.
 */
async function buildAnyShape(build: (request: RunRequest) => Promise<Run>): Promise<Run> {
  const failsAs = ({ model, complaints }: Run, ending: string): boolean =>
    !model && complaints.find((line) => !line.startsWith("WARNING"))?.endsWith(ending) === true;
  const final = await build({ format: "off", isPreview: false });
  const isPreview = failsAs(final, EMPTY_MESSAGE);
  const solid = isPreview ? await build({ format: "off", isPreview }) : final;
  if (!failsAs(solid, FLAT)) return solid;
  const flat = await build({ format: "svg", isPreview });
  return { ...flat, model: flat.model && filledOutlines(flat.model) };
}

/** From `ERROR: Parser error: syntax error in file lib/a.scad, line 3` to `lib/a.scad:3: Parser error: syntax error`. */
function faultOf(program: string, complaint: string): FormatError {
  const [place = "", file, line] = PLACE.exec(complaint) ?? [];
  const cause = complaint
    .replace(place, "")
    .replace(/^(ERROR|WARNING): |\.?\s*$/g, "")
    .replace(/^Current top level object/, "the result");
  if (!file) return new FormatError({ name: program }, cause);
  const beside = join(dirname(program), file);
  const name = resolve(beside) === resolve(dirname(program), file) ? beside : file;
  return new FormatError({ name: resolve(name) === resolve(program) ? program : name }, cause, Number(line));
}
