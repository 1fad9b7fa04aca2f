// Light can be found in two ways: by aiming at it, and by following the BSDF until a ray meets it. Multiple importance
// sampling uses both, and weighs each by how likely it was to find that direction.

/// The density of a direction that could not have been found the other way.
const NO_CHOICE = -1.0;

struct LightSample {
  toLight: vec3f,
  distance: f32,
  /// What arrives, divided by `pdf`.
  radiance: vec3f,
  pdf: f32,
}

/// Veach's weight for a direction that was found with density `own`.
fn powerHeuristic(own: f32, other: f32) -> f32 {
  return select(1 / (1 + squared(other / own)), 1, own == NO_CHOICE || other == 0);
}

/// A point, spot or directional light, as glTF defines them.
fn aimAtLight(light: u32) -> LightSample {
  let source = vec4At(light + Light_source);
  let color = vec3At(light + Light_color);
  if source.w == 0 {
    return LightSample(source.xyz, FARTHEST, color, NO_CHOICE);
  }
  let offset = source.xyz - hit.shadowOrigin;
  let distanceSquared = dot(offset, offset);
  let toLight = normalized(offset);
  let alongAxis = -dot(toLight, vec3At(light + Light_spotAxis));
  let inCone = saturate(alongAxis * floatAt(light + Light_spotScale) + floatAt(light + Light_spotOffset));
  let inRange = saturate(1 - squared(distanceSquared * squared(floatAt(light + Light_inverseRange))));
  let spread = select(1, distanceSquared + squared(floatAt(light + Light_radius)), isSetAt(light + Light_fades));
  return LightSample(toLight, sqrt(distanceSquared), color * (squared(inCone) * inRange / spread), NO_CHOICE);
}

/// Aims at the sky, at a glowing surface, and at each of the scene's lights. With `isExact`, the last are kept apart.
fn gatherLights(isExact: bool) {
  const SKY_SOURCE = -2;
  const EMITTER_SOURCE = -1;
  for (var source = SKY_SOURCE; source < i32(wordAt(Frame_lightCount)); source++) {
    var light = LightSample();
    if source == SKY_SOURCE {
      light = sampleSky();
    } else if source == EMITTER_SOURCE {
      light = sampleEmitters();
    } else {
      light = aimAtLight(Frame_lights + u32(source) * Light_size);
    }
    if brightest(light.radiance) > 0 && (dot(hit.facet, light.toLight) > 0 || glassExit.chance > 0) {
      connectToLight(light, isExact && source >= 0);
    }
  }
}

fn originTowards(direction: vec3f) -> vec3f {
  return select(hit.shadowOrigin, hit.position - hit.facet * clearance(), dot(hit.facet, direction) < 0);
}

fn connectToLight(light: LightSample, isExact: bool) {
  var scattering = evaluateBrdf(light.toLight);
  if dot(hit.facet, light.toLight) <= 0 {
    scattering = evaluateExit(light.toLight);
  }
  let color = scattering.value * light.radiance * powerHeuristic(light.pdf, scattering.pdf);
  if brightest(color) > 0 {
    let shadowRay = Ray(originTowards(light.toLight), light.toLight, 0, SHORT_OF_LIGHT * light.distance, 0, true);
    let arriving = color * lightAlong(shadowRay);
    if isExact {
      pathResult.exactLight += atPixel(arriving);
    } else {
      expose(arriving);
    }
  }
}
