// All that the kernel and its host agree on. The build writes the same names out for the kernel, as assembly/layout.ts.
//
// Render space is world space moved and scaled so that the scene fits the unit sphere, and object space is a mesh
// scaled likewise, so float32 serves models of any size. Clip space is (X, Y, D, W): X/W and Y/W count subpixels
// from the middle of the picture, and D/W is the depth, which is greater for nearer points and 0 for nothing.

export * from "./constants.js";
export * from "./formulas.js";
export * from "./records/bvh.js";
export * from "./records/columns.js";
export * from "./records/denoise.js";
export * from "./records/direct.js";
export * from "./records/effects.js";
export * from "./records/frame.js";
export * from "./records/geometry.js";
export * from "./records/material.js";
export * from "./records/physical.js";
export * from "./records/points.js";
export * from "./records/scratch.js";
export * from "./records/splats.js";
