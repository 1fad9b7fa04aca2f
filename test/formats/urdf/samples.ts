export const link = (name, shape = '<box size="0.2 0.2 0.2"/>', more = "") =>
  `<link name="${name}"><visual><geometry>${shape}</geometry>${more}</visual></link>`;

export const joint = (name, type, parent, child, more = "") =>
  `<joint name="${name}" type="${type}"><parent link="${parent}"/><child link="${child}"/>${more}</joint>`;

export const robot = (...elements) => `<robot name="r">\n${elements.join("\n")}\n</robot>`;

/** At rest the hand is at (2, 0, 1), and the finger 0.5 above it. */
export const ARM = robot(
  link("base", undefined, '<material name="red"><color rgba="1 0 0 1"/></material>'),
  link("hand", undefined, '<origin xyz="2 0 0"/><material name="red"/>'),
  link("finger"),
  joint(
    "elbow",
    "revolute",
    "base",
    "hand",
    '<origin xyz="0 0 1"/><axis xyz="0 0 1"/><limit lower="-1.5707963" upper="2"/>',
  ),
  joint(
    "grip",
    "prismatic",
    "hand",
    "finger",
    '<origin xyz="2 0 0"/><axis xyz="0 0 2"/><mimic joint="elbow" multiplier="2" offset="0.5"/>',
  ),
);
