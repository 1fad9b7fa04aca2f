// Stands in for three, of which the bundler would keep 250 kB, with the parts that its reader of OpenEXR imports.
export * from "three/src/constants.js";
export { DataUtils } from "three/src/extras/DataUtils.js";
export { DataTextureLoader } from "three/src/loaders/DataTextureLoader.js";
