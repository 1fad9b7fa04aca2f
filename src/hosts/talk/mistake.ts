/** A fault at one line of a talk. */
export class Mistake extends Error {
  constructor(
    readonly line: number,
    cause: string,
  ) {
    super(cause);
  }

  in(path: string): Error {
    return new Error(`${path}:${this.line}: ${this.message}`);
  }
}

/** Blames a line of the talk if the work fails. */
export function atLine<Result>(line: number, work: Promise<Result>): Promise<Result> {
  return work.catch((error) => Promise.reject(new Mistake(line, (error as Error).message)));
}
