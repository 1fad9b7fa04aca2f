import { booleanFrom, checkSettings, numberFrom, wrongArgument } from "../arguments/check.js";

const SETTINGS = ["position", "target", "up", "fov", "intrinsics", "orthographic", "near", "far", "name"];

/** Refuses a lens through which nothing would be seen. */
export function checkCameraSettings(settings: { fov?: number; orthographic?: boolean; near?: number; far?: number }) {
  checkSettings(settings, "a camera", SETTINGS);
  const { fov, orthographic = false, near, far } = settings;
  booleanFrom(orthographic, "orthographic");
  if (fov !== undefined && !(typeof fov === "number" && fov > 0 && fov < Math.PI)) {
    throw wrongArgument("fov", "in radians, between 0 and pi (see toRadians)", fov);
  }
  if (near !== undefined && numberFrom(near, "near") <= 0 && !orthographic) {
    throw wrongArgument("near", "over 0 for a perspective camera", near);
  }
  if (far !== undefined && !(typeof far === "number" && far > (near ?? 0))) {
    throw wrongArgument("far", `a number over ${near ?? 0}`, far);
  }
}
