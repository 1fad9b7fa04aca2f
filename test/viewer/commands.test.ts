import { describe, expect, it } from "vitest";
import { fileControls } from "../../src/hosts/files/controls.js";
import { toDegrees } from "../../src/math/angle.js";
import { CONTROLS } from "../../src/viewer/controls.js";
import { FEATURES } from "../../src/viewer/features.js";
import { flagName } from "../../src/viewer/options/option.js";
import { keyLabel } from "../../src/viewer/text/keys.js";
import { readProjectFile } from "../support/sources.js";
import { cart } from "./parts/models.js";
import { cubeScene } from "./scenes.js";
import { steered } from "./steered.js";
import { openingView } from "./views.js";

const own = [...fileControls(), ...CONTROLS].flatMap(({ commands }) => commands);

it("gives each command a name of its own", () => {
  const names = own.map(({ name }) => name);
  expect(names).toEqual([...new Set(names)]);
});

it("puts no command behind one with the same key that always applies", () => {
  const shadowed = own.filter(({ keys = [] }, at) =>
    own.slice(0, at).some((earlier) => !earlier.when && earlier.keys?.some((key) => keys.includes(key))),
  );
  expect(shadowed).toEqual([]);
});

it("has each command and its first key in the manual", () => {
  const rows = readProjectFile("docs/viewing.md").split("\n");
  const isListed = ({ name, keys }) =>
    rows.some((row) => row.includes(`\`${name}\``) && row.includes(`\`${keyLabel(keys[0])}\``));
  expect(own.filter((command) => command.keys && !isListed(command)).map(({ name }) => name)).toEqual([]);
});

describe("a line of text", () => {
  it("can give each option but those that say how the viewer starts", async () => {
    const { controller } = await steered(cubeScene());
    const names = [...controller.commands, ...own].map(({ name }) => name);
    const lacking = FEATURES.settings.map(([name]) => flagName(name)).filter((name) => !names.includes(name));
    expect(lacking).toEqual(["color", "fps", "sequence"]);
  });

  it.each([
    ["mode pbr", { mode: "pbr" }],
    ["section z=0.25", { section: { axis: "z", position: 0.25 } }],
    ["no-ao", { ao: false }],
    ["hide fr*", { hide: "fr*" }],
    ["light-turn 30,10", { lightTurn: [30, 10] }],
    ["color-by height", { colorBy: "height" }],
  ])("%s does what the option does", async (line, settings) => {
    const scene = cart();
    const { controller, live } = await steered(scene);
    controller.run(line);
    const [name] = Object.keys(settings);
    expect(live.view[name]).toEqual(openingView(settings, scene)[name]);
    expect(live.view[name]).not.toEqual(openingView({}, scene)[name]);
  });

  it("turns the camera, and switches an option back to its default", async () => {
    const { controller, live } = await steered(cubeScene(), { section: { axis: "x" }, mode: "flat" });
    for (const line of ["yaw 90", "  pitch   -10 ", "no-section", "no-mode"]) controller.run(line);
    expect([live.view.orbit.yaw, live.view.orbit.pitch].map(toDegrees).map(Math.round)).toEqual([90, -10]);
    expect([live.view.section, live.view.mode]).toEqual([undefined, "phong"]);
  });

  it.each([
    ["shine", 'no command "shine"'],
    ["mode shiny", 'mode must be one of phong, .*, not "shiny"'],
    ["fit now", "fit takes no value"],
    ["flip-section", "no section"],
    ["walk-left", "walk-left does not apply now"],
    ["hide lid", 'no part "lid"'],
  ])("%s is refused, and changes nothing", async (line, message) => {
    const { controller, live } = await steered(cubeScene());
    const { view } = live;
    expect(() => controller.run(line)).toThrow(new RegExp(message));
    expect(live.view).toBe(view);
  });
});
