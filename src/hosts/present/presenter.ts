import type { Command } from "../../viewer/commands/command.js";
import type { ViewerState } from "../../viewer/state/state.js";
import type { StatusItem } from "../../viewer/text/status.js";
import type { Exhibit } from "../ssh/exhibit.js";
import type { TerminalViewerOptions } from "../terminal-viewer.js";
import { type Outcome, runTerminalViewer } from "../terminal-viewer.js";
import { type Invitation, JoinScreen } from "./join-screen.js";
import type { Presentation } from "./presentation.js";

export interface PresenterOptions extends Pick<TerminalViewerOptions, "listen" | "waits" | "inputOptions"> {
  readonly invitation: Invitation;
  readonly started: (state: ViewerState) => void;
}

/** Runs the presenter's viewer on this process's terminal, until they quit. */
export function runPresenter(
  presentation: Presentation,
  exhibit: Exhibit,
  { invitation, started, ...options }: PresenterOptions,
): Promise<Outcome> {
  const { renderer, sources, settings } = exhibit.stateOptions;
  return runTerminalViewer({
    sharedRenderer: renderer,
    sources,
    settings,
    ...options,
    presents: true,
    controls: { commands: commandsFor(presentation, invitation) },
    started(state, { display }) {
      const showAttendance = (): void => {
        state.hostStatus = [{ text: invitation.ways[0].text, priority: 92 }, ...attendanceOf(presentation)];
        state.emit("change");
      };
      exhibit.keepUpToDate(state);
      presentation.on("attendance", showAttendance).lead(state);
      state.coverWith(new JoinScreen(state, display, invitation));
      showAttendance();
      started(state);
    },
  });
}

function commandsFor(presentation: Presentation, invitation: Invitation): Command[] {
  const question = "Press q again to end the talk for everyone";
  return [
    {
      name: "join-screen",
      help: "show how to join",
      keys: ["S-j"],
      isSuggested: true,
      needsNoModel: true,
      run: ({ state, screen }) => state.coverWith(new JoinScreen(state, screen, invitation)),
    },
    {
      name: "recall",
      help: "call everyone back",
      keys: ["S-f"],
      isSuggested: true,
      needsNoModel: true,
      run() {
        const { wandering } = presentation;
        presentation.recall();
        return wandering > 0 ? `called ${wandering} back` : "everyone is following";
      },
    },
    {
      name: "end-talk",
      help: "quit, but ask first, since people are watching",
      keys: ["q"],
      needsNoModel: true,
      // The question stays until the next key. If that is q, it goes on to `quit`.
      when: ({ state }) => presentation.attendees.size > 0 && state.notices.current?.text !== question,
      run: ({ state }) => state.notices.hold(question),
    },
  ];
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
