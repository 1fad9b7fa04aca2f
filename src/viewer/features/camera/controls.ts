import { toRadians } from "../../../math/angle.js";
import type { SignedAxis } from "../../../math/vec3.js";
import { AXIS_NAMES } from "../../../math/vec3.js";
import type { Orbit } from "../../../scene/orbit.js";
import { atDistance } from "../../../scene/orbit.js";
import { orbitThrough, viewpointsOf } from "../../../scene/viewpoints.js";
import type { Command, Context, Controls, ViewerContext } from "../../commands/command.js";
import { asAction, DIRECTIONS, neighbor } from "../../commands/option-commands.js";
import { indexNamed, namesOf } from "../../options/named.js";
import type { ViewSettings } from "../../options/table.js";
import { VIEW_OPTIONS } from "../../options/table.js";
import type { LiveView } from "../../state/live-view.js";
import { extentOf } from "../../view/looks.js";
import { panned, turned, zoomed } from "../../view/moves.js";

const TURN_STEP = toRadians(15);
const PAN_STEP = 0.08;
const ZOOM_STEP = 1.2;

const KEYS = { left: ["h", "a"], right: ["l", "d"], up: ["k", "w"], down: ["j", "s"] };
/** Yaw and pitch, in the order of their keys. */
const SIDES = { front: [0, 0], back: [180, 0], left: [-90, 0], right: [90, 0], top: [0, 90], bottom: [0, -90] };

function zoom({ live, strength }: Context, way: 1 | -1): void {
  live.glideTo({ orbit: zoomed(live.view.orbit, ZOOM_STEP ** (way * strength)) });
}

function changeUp(live: LiveView, up: SignedAxis): string {
  live.set({ orbit: { ...live.view.orbit, up } });
  return `${up} is up`;
}

function project(live: LiveView, orthographic: boolean): string {
  live.set({ orbit: { ...live.view.orbit, orthographic } });
  return orthographic ? "orthographic" : "perspective";
}

function lookThrough(live: LiveView, camera: number): string {
  const { scene, view } = live;
  const viewpoints = viewpointsOf(scene);
  live.cutTo({ camera, orbit: orbitThrough(scene, camera, view.orbit.up, view), fills: false, spin: 0 });
  const { name, lacks } = viewpoints[camera];
  return `camera ${camera + 1}/${viewpoints.length} ${name}${lacks ? `, without its ${lacks}` : ""}`;
}

const stepCamera = (which: string, key: string, way: 1 | -1): Command => ({
  name: `${which}-camera`,
  help: `look through the file's ${which} camera`,
  keys: [key],
  isSuggested: way > 0,
  when: ({ live }) => viewpointsOf(live.scene).length > 0 || "the file has no cameras",
  run: ({ live }) =>
    lookThrough(live, neighbor([...viewpointsOf(live.scene).keys()], live.view.camera ?? Math.min(0, -way), way)),
});

/** The command for an option that is part of the orbit, and so has no field of its own. */
function setting<Name extends keyof typeof VIEW_OPTIONS & keyof ViewSettings>(
  name: Name,
  run: (live: LiveView, value: NonNullable<ViewSettings[Name]>, orbit: Orbit) => unknown,
): Command {
  const { help = "", parser } = VIEW_OPTIONS[name].flag ?? {};
  return { name, help: asAction(help), argument: parser, run: ({ live }, value) => run(live, value, live.view.orbit) };
}

export const cameraControls: Controls = {
  commands: [
    ...DIRECTIONS.map(
      ({ name, right, up }): Command => ({
        name: `turn-${name}`,
        help: `turn ${name}`,
        keys: [name, KEYS[name][0]],
        run: ({ live, strength }) =>
          live.steer(turned(live.view.orbit, right * TURN_STEP * strength, up * TURN_STEP * strength)),
      }),
    ),
    ...DIRECTIONS.map(
      ({ name, right, up }): Command => ({
        name: `pan-${name}`,
        help: `slide ${name}`,
        keys: [KEYS[name][1]],
        run: ({ live, strength }) =>
          live.steer(panned(live.view.orbit, right * PAN_STEP * strength, up * PAN_STEP * strength)),
      }),
    ),
    { name: "zoom-in", help: "zoom in", keys: ["+", "="], run: (context) => zoom(context, 1) },
    { name: "zoom-out", help: "zoom out", keys: ["-", "_"], run: (context) => zoom(context, -1) },
    ...Object.entries(SIDES).map(
      ([name, [yaw, pitch]], at): Command => ({
        name,
        help: `look from the ${name}`,
        keys: [String(at + 1)],
        run: ({ live }) => live.face(toRadians(yaw), toRadians(pitch)),
      }),
    ),
    { name: "fit", help: "fit the model to the window", keys: ["f"], run: ({ live }) => live.fit() },
    {
      name: "reset",
      help: "go back to the opening view",
      keys: ["r"],
      run: ({ live }) => live.reset(),
    },
    {
      name: "toggle-pause",
      help: "pause or resume",
      keys: ["space"],
      run: ({ live }) => live.togglePause(),
    },
    {
      name: "orbit-here",
      help: "orbit about this point",
      keys: ["double-click"],
      run: ({ click }) => click.orbitHere(),
    },
    {
      name: "next-up-axis",
      help: "stand the model on another axis",
      keys: ["u"],
      run({ live }) {
        const { up } = live.view.orbit;
        return changeUp(live, neighbor<SignedAxis>(up.startsWith("-") ? ["-x", "-y", "-z"] : AXIS_NAMES, up));
      },
    },
    {
      name: "flip-up-axis",
      help: "turn the model upside down",
      keys: ["S-u"],
      run: ({ live }) => changeUp(live, `-${live.view.orbit.up}`.replace("--", "") as SignedAxis),
    },
    {
      name: "toggle-ortho",
      help: "orthographic or perspective",
      keys: ["o"],
      run: ({ live }) => project(live, !live.view.orbit.orthographic),
    },
    stepCamera("next", "0", 1),
    stepCamera("previous", "9", -1),
    {
      ...setting("camera", (live, name) => lookThrough(live, indexNamed(viewpointsOf(live.scene), name, "camera"))),
      completions: ({ state }: ViewerContext) => (state.live ? namesOf(viewpointsOf(state.live.scene)) : []),
    },
    setting("yaw", (live, yaw, { pitch }) => live.face(toRadians(yaw), pitch)),
    setting("pitch", (live, pitch, { yaw }) => live.face(yaw, toRadians(pitch))),
    setting("roll", (live, roll, orbit) => live.set({ orbit: { ...orbit, roll: toRadians(roll) } })),
    setting("target", (live, target, orbit) => live.glideTo({ orbit: { ...orbit, target } })),
    setting("distance", (live, distance, orbit) => live.glideTo({ orbit: atDistance(orbit, distance) })),
    setting("zoom", (live, zoom) =>
      live.glideTo({
        orbit: { ...live.view.orbit, zoom, radius: extentOf(live.wantedShot).sphere.radius },
        fills: false,
      }),
    ),
    setting("fov", (live, fov, orbit) => live.set({ orbit: { ...orbit, fov: toRadians(fov) }, fills: false })),
    setting("up", changeUp),
    setting("ortho", (live) => project(live, true)),
    { name: "no-ortho", help: "perspective projection", run: ({ live }) => project(live, false) },
  ],
};
