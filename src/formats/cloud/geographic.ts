// Longitude and latitude are angles, so they are drawn as metres east and north of a place within the cloud.
import { type Points, selectPoints } from "../../mesh/cloud-block.js";
import type { Place } from "../../scene/scene.js";

/** Of WGS 84. Other datums differ by too little to show. */
const EQUATOR_RADIUS = 6_378_137;
const ECCENTRICITY_SQUARED = 0.00669437999014;
const RADIANS = Math.PI / 180;
/** An origin is rounded to about ten metres, so that it is short to write. */
const ORIGIN_DECIMALS = 4;

export const METRES_A_FOOT = 0.3048;

/** A receiver with no fix writes zeros. */
const isFix = (longitude: number, latitude: number): boolean =>
  Math.abs(longitude) <= 360 && Math.abs(latitude) <= 90 && (longitude !== 0 || latitude !== 0);

/** The median of a sample. Undefined if most of it cannot be degrees, as when projected coordinates are mislabelled. */
export function findOrigin({ positions, count }: Pick<Points, "positions" | "count">): Place | undefined {
  const stated = Array.from({ length: count }, (_, point) => positions.subarray(3 * point, 3 * point + 2));
  const measured = stated.filter(([x, y]) => x !== 0 || y !== 0);
  const fixes = measured.filter(([x, y]) => isFix(x, y));
  if (2 * fixes.length <= measured.length) return undefined;
  const [longitude, latitude] = [0, 1].map((axis) => {
    const median = Float64Array.from(fixes, (fix) => fix[axis]).sort()[fixes.length >> 1];
    return Number(median.toFixed(ORIGIN_DECIMALS));
  });
  return { longitude: longitude > 180 ? Number((longitude - 360).toFixed(ORIGIN_DECIMALS)) : longitude, latitude };
}

/**
 * The azimuthal equidistant projection, which holds at the poles and across the date line too, scaled by the ellipsoid's
 * radii of curvature at the origin. Heights stay as they are, and points with no fix are left out.
 */
export function projectPoints(points: Points, origin: Place): Points {
  const projected = selectPoints(points, (point) =>
    isFix(points.positions[3 * point], points.positions[3 * point + 1]),
  );
  const { positions } = projected;
  const [originSine, originCosine] = [Math.sin(RADIANS * origin.latitude), Math.cos(RADIANS * origin.latitude)];
  const flattening = 1 - ECCENTRICITY_SQUARED * originSine ** 2;
  const eastRadius = EQUATOR_RADIUS / Math.sqrt(flattening);
  const northRadius = (eastRadius * (1 - ECCENTRICITY_SQUARED)) / flattening;
  for (let at = 0; at < positions.length; at += 3) {
    const longitude = RADIANS * (positions[at] - origin.longitude);
    const sine = Math.sin(RADIANS * positions[at + 1]);
    const cosine = Math.cos(RADIANS * positions[at + 1]);
    // The point on a unit sphere, in the origin's own east, north and up.
    const east = cosine * Math.sin(longitude);
    const inMeridian = cosine * Math.cos(longitude);
    const north = originCosine * sine - originSine * inMeridian;
    const up = originSine * sine + originCosine * inMeridian;
    const chord = Math.sqrt(east * east + north * north);
    const toArc = chord > 0 ? Math.atan2(chord, up) / chord : 1;
    positions[at] = eastRadius * toArc * east;
    positions[at + 1] = northRadius * toArc * north;
  }
  return projected;
}
