import { blendColors, type Color, fromHex, saturate } from "./color.js";

/** Runs evenly through colours, given as 0xrrggbb, as its argument goes from 0 to 1. Beyond that it keeps the ends. */
export function gradient(...hexes: number[]): (fraction: number) => Color {
  const stops = hexes.map(fromHex);
  return (fraction) => {
    const along = saturate(fraction) * (stops.length - 1);
    const stop = Math.min(Math.floor(along), stops.length - 2);
    return blendColors(stops[stop + 1], stops[stop], along - stop);
  };
}
