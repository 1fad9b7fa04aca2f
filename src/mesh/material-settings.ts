// Checks a material's settings. A setting is of the same kind as its default, so a new one seldom needs a line here.
import {
  booleanFrom,
  checkSettings,
  choiceFrom,
  isList,
  numberFrom,
  numbersFrom,
  wrongArgument,
} from "../arguments/check.js";
import { gray } from "../image/color.js";
import { BRIGHTEST_LIGHT, colorFrom } from "../image/color-from.js";

type Check = (value: unknown, name: string) => unknown;

const fraction: Check = (value, name) => numberFrom(value, name, 0, 1);
const atLeastZero: Check = (value, name) => numberFrom(value, name, 0);
const unlimitedColor: Check = (value, name) => colorFrom(value, name, Infinity);
const color: Check = (value, name) => colorFrom(value, name, BRIGHTEST_LIGHT);
/** As in a scene file, a small number is a level of grey. */
const colorOrLevel: Check = (value, name) =>
  typeof value === "number" && value >= 0 && value <= BRIGHTEST_LIGHT ? gray(value) : color(value, name);

/** The settings that have no default, or that take more or fewer values than others of their kind. */
const SPECIAL: Readonly<Record<string, Check>> = {
  color: colorFrom,
  ambient: colorOrLevel,
  specular: colorOrLevel,
  emissive: unlimitedColor,
  specularTint: unlimitedColor,
  diffuse: atLeastZero,
  shininess: atLeastZero,
  reflect: fraction,
  opacity: fraction,
  metallic: fraction,
  roughness: fraction,
  iridescence: fraction,
  anisotropy: fraction,
  dispersion: atLeastZero,
  alpha: (value, name) => choiceFrom(value, name, ["ignore", "mask", "blend"]),
  model: (value, name) => choiceFrom(value, name, ["phong", "physical"]),
  attenuationDistance: (value, name) => (value === Infinity ? value : atLeastZero(value, name)),
  specularGlossiness(value, name) {
    checkSettings(value, name, ["specular", "glossiness"]);
    const given = value as Record<string, unknown>;
    fraction(given.glossiness, `${name}.glossiness`);
    const specular = color(given.specular, `${name}.specular`);
    return specular === given.specular ? given : { ...given, specular };
  },
};

function checkLike(example: unknown): Check {
  if (typeof example === "number") return numberFrom;
  if (typeof example === "boolean") return booleanFrom;
  return isList(example) ? color : String;
}

/** The function that it returns gives the settings that are present, each in the form that a material keeps. */
export function settingsChecker(defaults: object, textureSlots: readonly string[]): (settings: object) => object {
  const checks: Record<string, Check> = {
    ...SPECIAL,
    ...Object.fromEntries(Object.entries(defaults).map(([key, example]) => [key, SPECIAL[key] ?? checkLike(example)])),
    ...Object.fromEntries(textureSlots.map((slot) => [slot, textureFrom])),
  };
  const known = Object.keys(checks);
  return (settings) => {
    checkSettings(settings, "a material", known);
    const given = Object.entries(settings).filter(([, value]) => value !== undefined && value !== null);
    return Object.fromEntries(given.map(([key, value]) => [key, checks[key](value, key)]));
  };
}

const WRAPS = ["repeat", "clamp", "mirror"];

function textureFrom(value: unknown, name: string): unknown {
  const texture = Object(value) as Record<string, unknown>;
  if (!("image" in texture)) return { image: checkPicture(value, name) };
  checkSettings(texture, name, ["image", "wrap", "transform", "nearest", "uvSet", "strength"]);
  const { image, wrap, transform } = texture;
  checkPicture(image, `${name}.image`);
  if (transform !== undefined) numbersFrom(transform, `${name}.transform`, 6);
  if (wrap === undefined) return texture;
  const [across, down] = Array.isArray(wrap) ? wrap : [wrap, wrap];
  const wraps = [across, down].map((each) => choiceFrom(each, `${name}.wrap`, WRAPS));
  return Array.isArray(wrap) ? texture : { ...texture, wrap: wraps };
}

function checkPicture(value: unknown, name: string): unknown {
  const { width, height, data } = Object(value);
  if (!(Number.isInteger(width) && Number.isInteger(height) && width >= 0 && height >= 0)) {
    throw wrongArgument(name, "a picture from decodeImage, or { width, height, data }", value);
  }
  const isBytes = data instanceof Uint8Array || data instanceof Uint8ClampedArray;
  if (!(isBytes && data.length === 4 * width * height)) {
    throw wrongArgument(`${name}.data`, `a Uint8Array of ${4 * width * height} bytes, four a pixel`, data);
  }
  return value;
}
