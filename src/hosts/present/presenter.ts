import type { ViewerState } from "../../viewer/state/state.js";
import type { StatusItem } from "../../viewer/text/status.js";
import type { Exhibit } from "../ssh/exhibit.js";
import { type Outcome, runTerminalViewer } from "../terminal-viewer.js";
import type { Presentation } from "./presentation.js";

export interface PresenterOptions {
  /** What people type to join. */
  readonly joinCommand: string;
  readonly started: (state: ViewerState) => void;
}

/** Runs the presenter's viewer on this process's terminal, until they quit. */
export function runPresenter(
  presentation: Presentation,
  exhibit: Exhibit,
  { joinCommand, started }: PresenterOptions,
): Promise<Outcome> {
  const { renderer, sources, settings } = exhibit.stateOptions;
  const recall = (): string => {
    const { wandering } = presentation;
    presentation.recall();
    return wandering > 0 ? `called ${wandering} back` : "everyone is following";
  };
  return runTerminalViewer({
    sharedRenderer: renderer,
    sources,
    settings,
    presents: true,
    controls: {
      title: "Present",
      commands: [
        {
          name: "recall",
          help: "call everyone back",
          keys: ["S-f"],
          isSuggested: true,
          needsNoModel: true,
          run: recall,
        },
      ],
    },
    started(state) {
      const showAttendance = (): void => {
        state.hostStatus = [{ text: joinCommand, priority: 92 }, ...attendanceOf(presentation)];
        state.emit("change");
      };
      exhibit.keepUpToDate(state);
      presentation.on("attendance", showAttendance).lead(state);
      showAttendance();
      started(state);
    },
  });
}

function attendanceOf({ attendees, wandering }: Presentation): StatusItem[] {
  const watching = { text: `${attendees.size} watching`, tone: "accent", priority: 95 } as const;
  const away = {
    text: `${wandering} on their own`,
    short: `${wandering} away`,
    tone: "warning",
    priority: 85,
  } as const;
  return wandering > 0 ? [watching, away] : [watching];
}
