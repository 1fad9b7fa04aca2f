// The viewer's pieces with all its features, for a scene or for an input.
import { Scene } from "../../src/scene/scene.js";
import { Controller } from "../../src/viewer/commands/controller.js";
import { CONTROLS } from "../../src/viewer/controls.js";
import { FEATURES } from "../../src/viewer/features.js";
import { LiveView } from "../../src/viewer/state/live-view.js";
import { Notices } from "../../src/viewer/state/notices.js";
import { ViewerState } from "../../src/viewer/state/state.js";
import { Input } from "../../src/viewer/view/input.js";
import { openingShot } from "../../src/viewer/view/opening.js";

const inputOf = (opened) => (opened instanceof Scene ? Input.of(opened) : opened);

export const shotOf = (settings, scene, name?: string) => openingShot(FEATURES, inputOf(scene), settings, name);
export const openingView = (settings, scene, name?: string) => shotOf(settings, scene, name).view;
export const liveOf = (scene, settings = {}) =>
  new LiveView(shotOf(settings, scene), settings, { changed() {}, steered() {} });

/** Its sources may open to bare scenes. */
export function stateOf({ sources, ...options }) {
  const wrapped = sources.map((source) => ({ ...source, open: (...given) => source.open(...given).then(inputOf) }));
  return new ViewerState({ ...options, features: FEATURES, sources: wrapped });
}

export const controllerOf = (state, viewport = { width: 80, height: 46, columns: 80, rows: 23 }) =>
  new Controller(state, { viewport }, CONTROLS);

/** Presses keys on a view that has no viewer, at a time in milliseconds. Returns what the last of them said. */
export function keyboardOf(live) {
  let said: string | undefined;
  const say = (text) => {
    said = text;
  };
  const controller = controllerOf({
    live,
    features: FEATURES,
    notices: new Notices(),
    playlist: { length: 1 },
    say,
    emit: () => say(undefined),
  });
  return (keys: string[], time = Number.NaN) => {
    for (const key of keys) controller.press(key, time);
    return said;
  };
}
