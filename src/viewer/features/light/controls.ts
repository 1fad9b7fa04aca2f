import { toRadians } from "../../../math/angle.js";
import type { Command, Context, Controls } from "../../commands/command.js";
import { DIRECTIONS, tool } from "../../commands/option-commands.js";
import { keyName, muted, plain } from "../../text/spans.js";

const STEP = toRadians(15);
const VIM_KEYS = { left: "h", right: "l", up: "k", down: "j" };

const isSteering = ({ live }: Context): boolean => live.view.steersLight;

export const lightControls: Controls = {
  commands: [
    ...tool(
      "S-l",
      isSteering,
      {
        name: "steer-light",
        help: "move the light with the arrows",
        run: ({ live }) => live.set({ steersLight: true }),
      },
      { name: "leave-light", help: "stop moving the light", run: ({ live }) => live.set({ steersLight: false }) },
    ),
    ...DIRECTIONS.map(
      ({ name, right, up }): Command => ({
        name: `light-${name}`,
        help: `move the light ${name}`,
        keys: [name, VIM_KEYS[name]],
        when: isSteering,
        run({ live, strength }) {
          const [yaw, pitch] = live.view.lightTurn;
          live.glideTo({ lightTurn: [yaw + right * STEP * strength, pitch + up * STEP * strength] });
        },
      }),
    ),
  ],
  reading: ({ view }) => (view.steersLight ? [[plain("arrows move the light  "), keyName("L"), muted(" done")]] : []),
};
