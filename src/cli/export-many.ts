// `render` for many models: a file for each, or one contact sheet. A bad model gets its line, and the rest go on.

import { dirname, resolve } from "node:path";
import { ContactSheet } from "../hosts/export/contact-sheet.js";
import { type ExportJob, withClip } from "../hosts/export/export.js";
import type { KeptFiles } from "../hosts/export/kept-files.js";
import { NAME, outputNames, outputPath, plainName } from "../hosts/export/naming.js";
import { isNumbered } from "../hosts/export/numbering.js";
import { checkReplaceable, checkWritable, STANDARD_OUTPUT, writeOutputFile } from "../hosts/export/output-file.js";
import { UNSEEN } from "../hosts/inputs.js";
import type { ListedInput } from "../hosts/listed-input.js";
import { namedFiles, playInput } from "../hosts/listed-input.js";
import { statOf } from "../hosts/paths.js";
import { UsageError } from "./command.js";
import { type ExportOptions, exportOne, planExport, withExportRun } from "./export.js";
import { causeOf, reportFailure, reportWarning } from "./messages.js";
import { withProgress } from "./progress.js";

export async function exportEach(listed: readonly ListedInput[], options: ExportOptions): Promise<void> {
  const inputs = withoutRepeats(listed);
  const jobs = outputNames(inputs).map((name, at): ExportJob => ({ ...planExport(inputs[at], options), name }));
  const folders = new Set(inputs.map(({ path }) => dirname(resolve(path))));
  const mayBeTexture = (path: string): boolean => statOf(path) !== undefined || folders.has(dirname(resolve(path)));
  const mayClash = isNumbered(options.output) || jobs.some((job) => mayBeTexture(outputPath(job, 0)));
  await withExportRun(inputs, options, async (run) => {
    if (mayClash && inputs.length > 1) await keepNamedFiles(inputs, run.kept);
    for (const [at, input] of inputs.entries()) {
      const [job, plain] = [jobs[at], plainName(input)];
      if (job.name !== plain)
        reportWarning(`${input.path}: another model is also named ${plain}, so this is ${job.name}`);
      await exportOne(run, input, job).catch((error) => reportFailureOf(input, error));
    }
  });
}

/** Among many models, a line that does not say which it is about would be of no use. */
function reportFailureOf(input: ListedInput, error: Error): undefined {
  const cause = causeOf(error);
  reportFailure(cause.includes(input.name) ? cause : `${input.path}: ${cause}`);
}

/** A file may be named on its own and be in a folder too. */
function withoutRepeats(inputs: readonly ListedInput[]): ListedInput[] {
  return [...new Map(inputs.map((input) => [resolve(input.path), input])).values()];
}

/** One model's picture might replace the texture of a later one, and only reading a model tells what it names. */
function keepNamedFiles(inputs: readonly ListedInput[], kept: KeptFiles): Promise<void> {
  return withProgress("looking for textures", async ({ progress }) => {
    for (const [at, input] of inputs.entries()) {
      await progress(at / inputs.length);
      if (input.location?.isDemo || statOf(input.path)?.isFIFO()) continue;
      // A fault is reported when the model's turn comes.
      await input.open(UNSEEN).catch(() => {});
      kept.addInputs(await namedFiles(input).catch(() => []));
    }
  });
}

export async function exportSheet(inputs: readonly ListedInput[], options: ExportOptions): Promise<void> {
  const job = planExport({}, options);
  const { output, format } = job;
  if (isNumbered(output) || format.isAnimation || job.frames !== 1) {
    throw new UsageError(`a contact sheet is one still picture; to film each model, put ${NAME} in the output`);
  }
  const names = inputs.map(({ name }) => name);
  const sheet = new ContactSheet(names, job, options.size !== undefined);
  if (!sheet.hasRoom) {
    const remedy = options.size ? "give a larger --size, or " : "";
    throw new UsageError(`${inputs.length} models do not fit on one sheet; ${remedy}put ${NAME} in the output`);
  }
  await withExportRun(inputs, options, async ({ renderer, kept }) => {
    checkWritable(output, kept);
    let drawn = 0;
    for (const [at, input] of inputs.entries()) {
      const picture = await withProgress(`${at + 1}/${inputs.length} ${input.name}`, async (observer) => {
        const model = [await playInput(input, observer, job.settings), input] as const;
        return withClip(renderer, model, { ...job, viewport: sheet.tile }, observer, (clip) => clip.draw(0));
      }).catch((error) => reportFailureOf(input, error));
      sheet.place(at, picture);
      if (picture) drawn++;
      if (output !== STANDARD_OUTPUT) kept.addInputs(await namedFiles(input).catch(() => []));
    }
    if (drawn === 0) return;
    checkReplaceable(output, kept);
    await writeOutputFile(output, sheet.encode(reportWarning));
  });
}
