import { CORNERS, QUADS } from "../samples.js";

export function source(id, rows) {
  const params = [..."XYZW"].slice(0, rows[0].length).map((name) => `<param name="${name}"/>`);
  return `<source id="${id}"><float_array>${rows.flat().join(" ")}</float_array><technique_common>
<accessor count="${rows.length}" stride="${rows[0].length}">${params.join("")}</accessor></technique_common></source>`;
}

export const VERTEX = '<input semantic="VERTEX" source="#v" offset="0"/>';
export const BOX_FACES = `<polylist count="6" material="paint">${VERTEX}<vcount>4 4 4 4 4 4</vcount><p>${QUADS.flat().join(" ")}</p></polylist>`;
export const INSTANCE = `<instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="paint" target="#m"/></technique_common></bind_material></instance_geometry>`;

/** A file with one geometry, `#g`, and one material, `#m`. */
export const dae = ({
  points = CORNERS,
  faces = BOX_FACES,
  nodes = `<node name="box">${INSTANCE}</node>`,
  shader = "<diffuse><color>1 0 0 1</color></diffuse>",
  params = "",
  more = "",
} = {}) => `<COLLADA>${more}
<library_effects><effect id="e"><profile_COMMON>${params}<technique><phong>${shader}</phong></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>${source("p", points)}
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
${faces}</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">${nodes}</visual_scene></library_visual_scenes></COLLADA>`;
