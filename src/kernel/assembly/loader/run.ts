// Where the last run of like lines or elements stopped, for the host to ask.
let stop: usize = 0;
let lineCount = 0;
let more: usize = 0;

export function endRun(at: usize, lines: i32, attributes: usize): void {
  stop = at;
  lineCount = lines;
  more = attributes;
}

export function runEnd(): usize {
  return stop;
}

export function runLines(): i32 {
  return lineCount;
}

/** If the run stopped at a triangle that has further attributes, where those begin; else 0. */
export function moreAttributes(): usize {
  return more;
}
