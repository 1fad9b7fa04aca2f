/** Builds a STEP file an entity at a time. */
export class StepFile {
  #lines = [];

  constructor({ inches = false } = {}) {
    const millimetre = this.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))");
    const inch = this.add(`LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),${millimetre})`);
    const exponents = this.add("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)");
    const length = inches
      ? this.add(`(CONVERSION_BASED_UNIT('INCH',${inch})LENGTH_UNIT()NAMED_UNIT(${exponents}))`)
      : millimetre;
    const angle = this.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))");
    this.space = this.add(
      `(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((${length},${angle}))REPRESENTATION_CONTEXT('',''))`,
    );
    const application = this.add("APPLICATION_CONTEXT('automotive design')");
    this.productContext = this.add(`PRODUCT_CONTEXT('',${application},'mechanical')`);
    this.definitionContext = this.add(`PRODUCT_DEFINITION_CONTEXT('part definition',${application},'design')`);
    [this.x, this.z] = ["1.,0.,0.", "0.,0.,1."].map((parts) => this.add(`DIRECTION('',(${parts}))`));
    this.origin = this.axes(0, 0);
  }

  add(entity) {
    return `#${this.#lines.push(`#${this.#lines.length + 1}=${entity};`)}`;
  }

  point = (x, z) => this.add(`CARTESIAN_POINT('',(${x.toFixed(3)},0.,${z.toFixed(3)}))`);
  axes = (x, z) => this.add(`AXIS2_PLACEMENT_3D('',${this.point(x, z)},${this.z},${this.x})`);

  /** Each of `edges` is a closed edge and its sense. */
  face(surface, sense, ...edges) {
    const bound = ([edge, edgeSense]) => {
      const loop = this.add(`EDGE_LOOP('',(${this.add(`ORIENTED_EDGE('',*,*,${edge},.${edgeSense}.)`)}))`);
      return this.add(`FACE_BOUND('',${loop},.T.)`);
    };
    return this.add(`ADVANCED_FACE('',(${edges.map(bound)}),${this.add(surface)},.${sense}.)`);
  }

  /** A ring 4 high: by default 20 across, with a hole of 5.2. */
  washer(outer = 10, inner = 2.6) {
    const circle = (radius, z) => {
      const vertex = this.add(`VERTEX_POINT('',${this.point(radius, z)})`);
      const curve = this.add(`CIRCLE('',${this.axes(0, z)},${radius.toFixed(1)})`);
      return this.add(`EDGE_CURVE('',${vertex},${vertex},${curve},.T.)`);
    };
    const [rimLow, rimHigh, holeLow, holeHigh] = [
      circle(outer, 0),
      circle(outer, 4),
      circle(inner, 0),
      circle(inner, 4),
    ];
    const faces = [
      this.face(`PLANE('',${this.axes(0, 4)})`, "T", [rimHigh, "T"], [holeHigh, "F"]),
      this.face(`PLANE('',${this.origin})`, "F", [rimLow, "F"], [holeLow, "T"]),
      this.face(`CYLINDRICAL_SURFACE('',${this.origin},${outer.toFixed(1)})`, "T", [rimLow, "T"], [rimHigh, "F"]),
      this.face(`CYLINDRICAL_SURFACE('',${this.origin},${inner.toFixed(1)})`, "F", [holeLow, "F"], [holeHigh, "T"]),
    ];
    return { top: faces[0], solid: this.add(`MANIFOLD_SOLID_BREP('',${this.add(`CLOSED_SHELL('',(${faces}))`)})`) };
  }

  /** A whole sphere or torus about a slanting axis, such as `ball("SPHERICAL", 10)`. */
  ball(kind, ...radii) {
    const [axis, reference] = ["0.6,0.,0.8", "0.8,0.,-0.6"].map((parts) => this.add(`DIRECTION('',(${parts}))`));
    const axes = this.add(`AXIS2_PLACEMENT_3D('',${this.point(0, 0)},${axis},${reference})`);
    const surface = this.add(`${kind}_SURFACE('',${axes},${radii.map((radius) => radius.toFixed(1))})`);
    const [major, minor] = radii;
    const point = minor
      ? this.point(0.8 * (major + minor), -0.6 * (major + minor))
      : this.point(0.6 * major, 0.8 * major);
    const loop = this.add(`VERTEX_LOOP('',${this.add(`VERTEX_POINT('',${point})`)})`);
    const face = this.add(`ADVANCED_FACE('',(${this.add(`FACE_BOUND('',${loop},.T.)`)}),${surface},.T.)`);
    return this.add(`MANIFOLD_SOLID_BREP('',${this.add(`CLOSED_SHELL('',(${face}))`)})`);
  }

  /** A torus with a cavity, which leaves a wall of 1. */
  hollowTorus(major, minor) {
    const [outer, inner] = [minor, minor - 1].map((radius) => `#${this.ball("TOROIDAL", major, radius).slice(1) - 1}`);
    return this.add(`BREP_WITH_VOIDS('',${outer},(${this.add(`ORIENTED_CLOSED_SHELL('',*,${inner},.F.)`)}))`);
  }

  /** A cone's side with a wall of 1, 20 high, whose rims are cut level and so are sharp. */
  funnel(radius, angle) {
    const [inner, flare] = [radius - 1 / Math.cos(angle), 20 * Math.tan(angle)];
    const circle = (r, z) => {
      const vertex = this.add(`VERTEX_POINT('',${this.add(`CARTESIAN_POINT('',(${r.toFixed(9)},0.,${z}.))`)})`);
      return this.add(
        `EDGE_CURVE('',${vertex},${vertex},${this.add(`CIRCLE('',${this.axes(0, z)},${r.toFixed(9)})`)},.T.)`,
      );
    };
    const cone = (r) => `CONICAL_SURFACE('',${this.origin},${r.toFixed(9)},${angle})`;
    const [a, b, c, d] = [radius, inner].flatMap((r) => [circle(r, 0), circle(r + flare, 20)]);
    const faces = [
      this.face(`PLANE('',${this.axes(0, 20)})`, "T", [b, "T"], [d, "F"]),
      this.face(`PLANE('',${this.origin})`, "F", [a, "F"], [c, "T"]),
      this.face(cone(radius), "T", [a, "T"], [b, "F"]),
      this.face(cone(inner), "F", [c, "F"], [d, "T"]),
    ];
    return this.add(`MANIFOLD_SOLID_BREP('',${this.add(`CLOSED_SHELL('',(${faces}))`)})`);
  }

  /** A unit cube in AP242's triangles: its sides are a strip, its top is a fan, and its bottom is two triangles. */
  triangulatedCube() {
    const corners = [0, 1].flatMap((z) => ["0.,0.", "1.,0.", "1.,1.", "0.,1."].map((xy) => `(${xy},${z}.)`));
    const points = this.add(`COORDINATES_LIST('',8,(${corners}))`);
    const faces = [
      `COMPLEX_TRIANGULATED_FACE('',${points},4,((0.,0.,1.)),$,(5,6,7,8),(),((1,2,3,4)))`,
      `COMPLEX_TRIANGULATED_FACE('a, (b',${points},8,(),$,(),((5,1,6,2,7,3,8,4,5,1)),())`,
      `TRIANGULATED_FACE('',${points},8,(),$,(),((1,3,2),\n(1,4,3)))`,
    ].map((face) => this.add(face));
    return { top: faces[0], solid: this.add(`TESSELLATED_SOLID('',(${faces}),$)`) };
  }

  /** With `context`, the relationships that `place` returns, only the instance that they lead to is painted. */
  paint(item, rgb, overridden, ...context) {
    const steps = [
      (color) => `FILL_AREA_STYLE_COLOUR('',${color})`,
      (inner) => `FILL_AREA_STYLE('',(${inner}))`,
      (inner) => `SURFACE_STYLE_FILL_AREA(${inner})`,
      (inner) => `SURFACE_SIDE_STYLE('',(${inner}))`,
      (inner) => `SURFACE_STYLE_USAGE(.BOTH.,${inner})`,
      (inner) => `PRESENTATION_STYLE_ASSIGNMENT((${inner}))`,
      (inner) =>
        overridden
          ? `CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM('',(${inner}),${item},${overridden},(${context}))`
          : `STYLED_ITEM('',(${inner}),${item})`,
    ];
    const styled = steps.reduce((inner, step) => this.add(step(inner)), this.add(`COLOUR_RGB('',${rgb})`));
    this.add(`MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(${styled}),${this.space})`);
    return styled;
  }

  product(name, ...solids) {
    const product = this.add(`PRODUCT('${name}','${name}','',(${this.productContext}))`);
    const formation = this.add(`PRODUCT_DEFINITION_FORMATION('','',${product})`);
    const definition = this.add(`PRODUCT_DEFINITION('design','',${formation},${this.definitionContext})`);
    const kind = solids.length > 0 ? "ADVANCED_BREP_" : "";
    const shape = this.add(`${kind}SHAPE_REPRESENTATION('',(${[this.origin, ...solids]}),${this.space})`);
    this.add(`SHAPE_DEFINITION_REPRESENTATION(${this.add(`PRODUCT_DEFINITION_SHAPE('','',${definition})`)},${shape})`);
    return { definition, shape };
  }

  place(assembly, component, x, z) {
    const use = this.add(`NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',${assembly.definition},${component.definition},$)`);
    const move = this.add(`ITEM_DEFINED_TRANSFORMATION('','',${this.origin},${this.axes(x, z)})`);
    const relation = this.add(
      `(REPRESENTATION_RELATIONSHIP('','',${component.shape},${assembly.shape})REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(${move})SHAPE_REPRESENTATION_RELATIONSHIP())`,
    );
    this.add(
      `CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(${relation},${this.add(`PRODUCT_DEFINITION_SHAPE('','',${use})`)})`,
    );
    return relation;
  }

  toString() {
    const header = [
      "FILE_DESCRIPTION((''),'2;1');",
      "FILE_NAME('','',(''),(''),'','','');",
      "FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));",
    ];
    return [
      "ISO-10303-21;",
      "HEADER;",
      ...header,
      "ENDSEC;",
      "DATA;",
      ...this.#lines,
      "ENDSEC;",
      "END-ISO-10303-21;",
    ].join("\n");
  }
}

export function washerStep(options) {
  const file = new StepFile(options);
  file.product("washer", file.washer().solid);
  return String(file);
}

/** A flat sheet of 2 by 3 inches, as one spline surface. */
export function sheetIges() {
  const record = (text, section, number) => `${text.padEnd(72)}${section}${String(number).padStart(7)}`;
  const fields = (...values) => values.map((value) => String(value).padStart(8)).join("");
  const parameters = [
    "128,1,1,1,1,0,0,1,0,0,0.,0.,1.,1.,0.,0.,1.,1.,1.,1.,1.,1.,",
    "0.,0.,0.,2.,0.,0.,0.,3.,0.,2.,3.,0.,0.,1.,0.,1.;",
  ];
  return [
    record("", "S", 1),
    record(",,1Ha,1Ha,1Ha,1Ha,32,308,15,308,15,,1.,1,2HIN,1,0.01,", "G", 1),
    record("15H20200101.000000,1.E-05,10.,,,11,0,15H20200101.000000;", "G", 2),
    record(fields(128, 1, 0, 0, 0, 0, 0, 0, "00000000"), "D", 1),
    record(fields(128, 0, 0, 2, 0, "", "", "", 0), "D", 2),
    ...parameters.map((text, at) => record(text.padEnd(64) + fields(1), "P", at + 1)),
    record("S      1G      2D      2P      2", "T", 1),
  ].join("\n");
}
