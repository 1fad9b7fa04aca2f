import type { CheckSettings } from "../../inspect/check/findings.js";
import { checkInstances } from "../../inspect/check/index.js";
import { findSide } from "../../inspect/diff/side.js";
import { findingsOf, type Survey } from "../../inspect/measure/survey.js";
import { measureParts } from "../../inspect/parts.js";
import type { Instances } from "../../scene/instances.js";
import { measureInstances } from "../../scene/measures.js";
import { runErrand } from "../../threads/errands.js";

type Models = readonly (readonly Instances[])[];

/** Each is about one model or more, and may take a setting. */
export const QUESTIONS = {
  measures: ([model]: Models) => measureInstances(model),
  faults: ([model]: Models, settings: CheckSettings) => checkInstances(model, settings),
  parts: ([model]: Models) => measureParts(model),
  findings: ([model]: Models, survey: Survey) => findingsOf(model, survey),
  changes: ([own, other]: Models, tolerance: number | undefined) => findSide(own, other, tolerance),
};
type Questions = typeof QUESTIONS;

export interface Examination {
  readonly question: keyof Questions;
  /** How many of the meshes belong to each model. */
  readonly meshCounts: readonly number[];
  readonly setting: unknown;
}

export function answerTo({ question, meshCounts, setting }: Examination, meshes: Instances[]): unknown {
  const models = meshCounts.map((count) => meshes.splice(0, count));
  return QUESTIONS[question](models, setting as never);
}

/** Answers on another thread, which does not keep the process alive; or on this one if there is no room for it. */
export function ask<Question extends keyof Questions>(
  question: Question,
  ...given: Parameters<Questions[Question]>
): Promise<ReturnType<Questions[Question]>>;
export async function ask(question: keyof Questions, ...given: unknown[]): Promise<unknown> {
  const [models, setting] = given as [Models, unknown];
  const examination: Examination = { question, meshCounts: models.map(({ length }) => length), setting };
  return runErrand("examine-worker", examination, models.flat()) ?? answerTo(examination, models.flat());
}
