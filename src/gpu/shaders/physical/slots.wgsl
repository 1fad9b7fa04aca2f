// A material's values at a point: each is its factor, times a texture if it has one.

struct Terms {
  normal: vec3f,
  emissive: vec3f,
  metallic: f32,
  roughness: f32,
  glossiness: f32,
  specularWeight: f32,
  f0: vec3f,
  transmission: f32,
  sheen: vec3f,
  sheenRoughness: f32,
  coat: f32,
  coatRoughness: f32,
  coatNormal: vec3f,
  iridescence: f32,
  filmThickness: f32,
  anisotropy: f32,
  /// Along the tangent and the bitangent, before the material turns it.
  grain: vec2f,
}

const SLOT_COUNT = 16;
/// Those that often hold the same texture are together.
const SLOTS = array<u32, SLOT_COUNT>(
  Material_normalTexture, Material_clearcoatNormalTexture, Material_emissiveTexture,
  Material_roughnessTexture, Material_metallicTexture, Material_specularGlossinessTexture,
  Material_specularWeightTexture, Material_specularTintTexture, Material_transmissionTexture,
  Material_sheenTexture, Material_sheenRoughnessTexture, Material_clearcoatTexture, Material_clearcoatRoughnessTexture,
  Material_iridescenceTexture, Material_iridescenceThicknessTexture, Material_anisotropyTexture,
);

fn factorsOf(material: u32) -> Terms {
  return Terms(
    hit.normal,
    emissiveFactorOf(hit.triangle),
    floatAt(material + Material_metallic),
    floatAt(material + Material_roughness),
    floatAt(material + Material_glossiness),
    floatAt(material + Material_specularWeight),
    vec3At(material + Material_f0),
    floatAt(material + Material_transmission),
    vec3At(material + Material_sheen),
    floatAt(material + Material_sheenRoughness),
    floatAt(material + Material_clearcoat),
    floatAt(material + Material_clearcoatRoughness),
    hit.normal,
    floatAt(material + Material_iridescence),
    floatAt(material + Material_iridescenceThickness),
    floatAt(material + Material_anisotropy),
    vec2f(1, 0),
  );
}

/// Every call in a shader is inlined, so the textures are looked up in one loop rather than each where it is used.
fn findTerms() -> Terms {
  let material = hit.triangle.material;
  var terms = factorsOf(material);
  if !hasFlag(material, MaterialFlag_textured) || !isSetAt(hit.triangle.instance + Instance_uvs) {
    return terms;
  }
  var sampled = 0u;
  var texel = vec4f();
  for (var index = 0; index < SLOT_COUNT; index++) {
    let slot = SLOTS[index];
    let texture = wordAt(material + slot);
    if texture == 0 {
      continue;
    }
    if texture != sampled {
      texel = sampleTexture(texture).texel;
      sampled = texture;
    }
    switch slot {
      case Material_normalTexture, Material_clearcoatNormalTexture {
        let normal = mappedNormal(texture, texel.rgb);
        terms.normal = select(terms.normal, normal, slot == Material_normalTexture);
        terms.coatNormal = select(normal, terms.coatNormal, slot == Material_normalTexture);
      }
      case Material_specularGlossinessTexture {
        terms.f0 *= texel.rgb;
        terms.glossiness *= texel.a;
      }
      case Material_specularTintTexture { terms.f0 *= select(texel.rgb, vec3f(1), isSetAt(material + Material_isGlossy)); }
      case Material_emissiveTexture { terms.emissive *= texel.rgb; }
      case Material_roughnessTexture { terms.roughness *= texel.g; }
      case Material_metallicTexture { terms.metallic *= texel.b; }
      case Material_specularWeightTexture { terms.specularWeight *= texel.a; }
      case Material_transmissionTexture { terms.transmission *= texel.r; }
      case Material_sheenTexture { terms.sheen *= texel.rgb; }
      case Material_sheenRoughnessTexture { terms.sheenRoughness *= texel.a; }
      case Material_clearcoatTexture { terms.coat *= texel.r; }
      case Material_clearcoatRoughnessTexture { terms.coatRoughness *= texel.g; }
      case Material_iridescenceTexture { terms.iridescence *= texel.r; }
      case Material_iridescenceThicknessTexture {
        terms.filmThickness = mix(floatAt(material + Material_iridescenceThinnest), terms.filmThickness, texel.g);
      }
      case Material_anisotropyTexture {
        terms.grain = 2 * texel.rg - 1;
        terms.anisotropy *= texel.b;
      }
      default {}
    }
  }
  return terms;
}
