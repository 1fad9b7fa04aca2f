import { basename, dirname, resolve } from "node:path";
import type { LoadObserver } from "../../scene/source.js";
import type { ViewSettings } from "../../viewer/options/table.js";
import type { Input, InputSource, Step, StepChoice } from "../../viewer/view/input.js";
import { Script } from "../../viewer/view/script.js";
import { demos } from "../demos.js";
import { namedInputs } from "../inputs.js";
import type { InputOptions, ListedInput } from "../listed-input.js";
import { filesOfAll } from "../listed-input.js";
import { openPanorama } from "../panorama.js";
import { statOf } from "../paths.js";
import { outOfReach, Reach } from "../reach.js";
import { joinInputs } from "../sequences.js";
import { argumentsIn } from "./arguments.js";
import { readTalk } from "./file.js";
import { stepsIn, type WrittenStep } from "./markdown.js";
import { atLine, Mistake } from "./mistake.js";
import { Models } from "./models.js";
import { isPattern, matchesOf, pathFrom } from "./paths.js";
import type { Word } from "./words.js";

/** What a step's code block asks for. */
interface Showing {
  readonly models: readonly InputSource[];
  readonly settings: ViewSettings;
}

/** How long a step lasts in an export. */
const PACE = { leastSeconds: 4, charactersASecond: 15 };
/** These belong to the terminal. */
const NOT_OF_A_STEP = ["glyphs", "color"] as const;

/** A Markdown file of steps. It is read afresh each time that it is opened, and so is each model that has changed. */
export class Talk {
  readonly #path: string;
  readonly #options: InputOptions;
  readonly #models = new Models();
  /** The files and folders that its words name, found or not. */
  #named = new Set<string>();
  readonly #panoramas = new Map<string, ReturnType<typeof openPanorama>>();

  constructor(path: string, options: InputOptions) {
    const within = options.isServed ? new Reach([dirname(path), ...(options.roots ?? [])]) : undefined;
    this.#path = path;
    this.#options = { roots: options.roots, unconfined: options.unconfined, within };
  }

  files(): string[] {
    return [...this.#named, ...filesOfAll(this.#models.inputs).files()];
  }

  mentions(): Promise<string[]> {
    return filesOfAll(this.#models.inputs).mentions();
  }

  async open(observer: LoadObserver, choose: StepChoice = () => 0): Promise<Input> {
    const { text } = await readTalk(this.#path);
    const steps = await this.#stepsIn(text, observer).catch((error) => {
      throw error instanceof Mistake ? error.in(this.#path) : error;
    });
    return new Script(steps, false).open(choose(steps), observer);
  }

  async #stepsIn(text: string, observer: LoadObserver): Promise<Step[]> {
    this.#named = new Set();
    this.#panoramas.clear();
    this.#models.startListing();
    const written = stepsIn(text);
    if (written.length === 0) throw new Error(`${this.#path}: a talk needs steps, and each starts with a ## heading`);
    const showings: (Showing | undefined)[] = [];
    for (const step of written) {
      await observer.progress(0);
      showings.push(step.words.length > 0 ? await this.#showingOf(step, observer) : undefined);
    }
    // Steps before the first that names an input, such as a title, are shown over that one.
    let last = showings.find((showing) => showing?.models.length);
    if (!last)
      throw new Mistake(written[0].line, "no step names an input; put a line like `rastty part.stl` in a code block");
    let model = last.models[0];
    const steps: Step[] = [];
    for (const [at, { line, title, caption: paragraphs }] of written.entries()) {
      last = showings[at] ?? last;
      const characters = [title, ...paragraphs].join(" ").length;
      const seconds = Math.max(PACE.leastSeconds, Math.ceil(characters / PACE.charactersASecond));
      const place = `${basename(this.#path)}:${line}`;
      for (model of showings[at]?.models.length ? last.models : [model]) {
        steps.push({ model, settings: last.settings, caption: { title, paragraphs }, seconds, place });
      }
    }
    return steps;
  }

  async #showingOf({ words, line }: WrittenStep, { warn }: LoadObserver): Promise<Showing> {
    const { inputs: names, settings, panorama } = argumentsIn(words);
    for (const name of NOT_OF_A_STEP) {
      if (settings[name]) warn(`${this.#path}:${line}: --${name} has no effect: give it on the command line`);
    }
    const [listed, files]: [ListedInput[], string[]] = [[], []];
    for (const name of names) listed.push(...(await atLine(name.line, this.#inputsNamed(name, files))));
    const inputs = await atLine(line, joinInputs(listed, files, settings, this.#options.within !== undefined));
    const environment = panorama && (await atLine(panorama.line, this.#panoramaNamed(panorama)));
    return {
      models: inputs.map((input) => this.#models.add(input, settings.fps, `${this.#path}:${line}`)),
      settings: environment ? { ...settings, environment } : settings,
    };
  }

  /** The paths that are named one by one are added to `files`. */
  async #inputsNamed({ text }: Word, files: string[]): Promise<ListedInput[]> {
    if (text === "-" || text === "./-") throw new Error("a talk cannot read standard input");
    const path = this.#pathOf(text);
    const demo = demos.find(({ name }) => name === text);
    if (demo && !statOf(path)?.isFile()) {
      if (text === "tour") throw new Error("a step cannot hold the tour; give that as a further input");
      const inFolder = statOf(path) ? await namedInputs(path, this.#options).catch(() => []) : [];
      return inFolder.length > 0 ? inFolder : [demo];
    }
    if (isPattern(path)) this.#named.add(resolve(dirname(path)));
    const paths = isPattern(path) ? await matchesOf(path) : [path];
    if (paths.length === 0) throw new Error(`${text}: no file has such a name`);
    files.push(...paths);
    const inputs: ListedInput[] = [];
    for (const each of paths) inputs.push(...(await namedInputs(this.#admitted(each), this.#options)));
    return inputs;
  }

  async #panoramaNamed({ text }: Word): ReturnType<typeof openPanorama> {
    const path = this.#pathOf(text);
    const opening = this.#panoramas.get(path) ?? openPanorama(path);
    this.#panoramas.set(path, opening);
    // A visitor can print a view's options, and a panorama's path is among them.
    return this.#options.within ? Object.assign(await opening, { path: basename(path) }) : opening;
  }

  #pathOf(name: string): string {
    return this.#admitted(pathFrom(dirname(this.#path), name));
  }

  #admitted(path: string): string {
    const { within } = this.#options;
    if (within && !within.admit(path)) throw new Error(`${path} ${outOfReach("the talk's folder")}`);
    this.#named.add(resolve(path));
    return path;
  }
}
