// The entry point `rastty/blessed`. It is apart from the library's, which does not load blessed.
export { type BoxSettings, type SceneBox, type SceneBoxOptions, sceneBox } from "./hosts/widget/scene-box.js";
