export { Scene } from "./scene/scene.js";
