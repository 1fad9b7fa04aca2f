// I = Ke + Ka*Ia + the sum over lights of Kd*Id*max(N.L, 0) + Ks*Is*max(R.V, 0)^shininess

fn shadePhong(ownColor: vec3f) -> vec3f {
  let material = hit.triangle.material;
  var diffuse = vec3f();
  var specular = vec3f();
  for (var index = 0u; index < wordAt(Frame_lightCount); index++) {
    let light = Frame_lights + index * Light_size;
    let source = vec4At(light + Light_source);
    let isPoint = source.w != 0;
    let toLight = select(source.xyz, normalized(source.xyz - hit.position), isPoint);
    let facing = dot(hit.normal, toLight);
    if facing <= 0 {
      continue;
    }
    var color = vec3At(light + Light_color);
    if hasEffect(Effect_shadows) && isSetAt(light + Light_castsShadows) {
      let direction = source.xyz - source.w * hit.shadowOrigin;
      color *= lightAlong(Ray(hit.shadowOrigin, direction, 0, select(FARTHEST, 1, isPoint), 0, false));
    }
    diffuse += color * facing;
    let alignment = dot(hit.direction, reflect(toLight, hit.normal));
    if alignment > floatAt(material + Material_highlightEdge) {
      specular += color * pow(alignment, floatAt(material + Material_shininess));
    }
  }
  let ambient = vec3At(material + Material_ambient) * floatAt(Frame_ambient);
  let scattered = ownColor * (ambient + diffuse * floatAt(material + Material_diffuse));
  var emitted = emissiveFactorOf(hit.triangle);
  let texture = textureIn(Material_emissiveTexture, hit.triangle);
  if texture != 0 {
    emitted *= sampleTexture(texture).texel.rgb;
  }
  return emitted + scattered + specular * vec3At(material + Material_specular);
}
