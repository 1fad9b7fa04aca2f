import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ViewerState } from "../state/state.js";
import type { ViewerContext } from "./command.js";

/** A terminal that takes no frames, as when its link has stalled, holds up a program for no longer than this. */
const MAX_FRAME_WAIT_MS = 2000;

/** Runs a line for a program, and resolves once its effect is on the screen. It rejects with one line. */
export async function runToCompletion({ state, run }: ViewerContext, line: string): Promise<void> {
  if (state.playlist.isLoading) await settled(state);
  if (state.isClosed) throw new Error("the viewer has closed");
  const { source } = state.playlist;
  await run(line);
  state.live?.cutTo({});
  await settled(state);
  if (state.playlist.source !== source && state.playlist.failure) throw new Error(state.playlist.failure);
}

/** Until any input has opened or failed, and the latest view has been shown. */
async function settled(state: ViewerState): Promise<void> {
  const waiting = new AbortController();
  const next = (event: "tried" | "shown" | "close") => once(state, event, { signal: waiting.signal }).catch(() => {});
  const closed = state.isClosed ? undefined : next("close");
  while (!state.isClosed && state.playlist.isLoading) await Promise.race([next("tried"), closed]);
  const late = sleep(MAX_FRAME_WAIT_MS, "late", { signal: waiting.signal }).catch(() => {});
  state.emit("change");
  // A view is fitted to the window by its first frame.
  for (
    let ending: unknown;
    !state.isClosed && ending !== "late" && (!ending || (state.live && !state.live.viewport));
  ) {
    ending = await Promise.race([next("shown"), closed, late]);
  }
  waiting.abort();
}
