// What one path has gathered, and the denoiser's guides. The kernel's paths/results.ts explains them.

struct PathResult {
  /// The noisy light in red, green and blue, and coverage.
  light: vec4f,
  exactLight: vec3f,
  albedo: vec3f,
  /// The normal, and the distance from the eye.
  shape: vec4f,
  isGuiding: bool,
}

var<private> pathResult: PathResult;

fn noteGuides(albedo: vec3f, normal: vec3f, isClear: bool) {
  if pathResult.isGuiding {
    pathResult.albedo *= albedo;
    pathResult.shape = vec4f(normal, hit.travelled);
    pathResult.isGuiding = isClear;
  }
}

fn noteGuidesOfBsdf() {
  let glows = floatAt(hit.triangle.material + Material_glow) > 0;
  let reflected = bsdf.specularAlbedo + bsdf.coatAlbedo + bsdf.sheen * bsdf.sheenAlbedo;
  let isSmooth = hasLobe(Lobe_specular) && !hasLobe(Lobe_sheen) && bsdf.base.roughness < CLEAR_ROUGHNESS;
  let isClear = isSmooth && !glows && brightest(bsdf.diffuse) <= CLEAR_DIFFUSE;
  noteGuides(bsdf.diffuse + bsdf.transmitted + reflected + bsdf.emitted, bsdf.base.normal, isClear);
}

fn addResultToFilm(slot: u32) {
  let light = pathResult.light;
  let exactLight = vec4f(pathResult.exactLight, 0);
  film[slot] += light + exactLight;
  if keepsGuides() {
    let albedo = pathResult.albedo + LEAST_ALBEDO;
    film[guidesOf(slot)] += vec4f(albedo * light.a, dot(light.rgb, light.rgb / albedo));
    film[guidesOf(slot) + 1] += pathResult.shape * light.a;
    film[guidesOf(slot) + 2] += exactLight;
  }
}
