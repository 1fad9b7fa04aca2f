// Stands in for three, of which the bundler would keep 250 kB, with the parts that its reader of OpenEXR imports.
export * from "../node_modules/three/src/constants.js";
export { DataUtils } from "../node_modules/three/src/extras/DataUtils.js";
export { DataTextureLoader } from "../node_modules/three/src/loaders/DataTextureLoader.js";
