import { read } from "../reading.js";

/** Reads G-code whose lines are parted by " / ". */
export const open = (text, name = "a.gcode") => read({ [name]: text.replaceAll(" / ", "\n") });

export const pointsOf = (mesh) =>
  Array.from(mesh.indices, (index) => mesh.vertex(index).map((value) => Number(value.toFixed(3)) + 0));

/** As `0,0,0>1,0,0 5,0,0>6,0,0`. */
export const linesIn = (mesh) =>
  pointsOf(mesh)
    .flatMap((point, at, all) => (at % 2 ? `${all[at - 1]}>${point}` : []))
    .join(" ");
