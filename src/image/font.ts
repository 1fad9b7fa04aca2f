// A small font for writing into pictures, which have no terminal to lend them one.
import type { Bitmap } from "./framebuffer.js";

/** In dots. A character has five by seven, and two more rows for a tail. */
export const CHARACTER = { width: 6, height: 12, top: 2 } as const;
const DOTS_ACROSS = 5;

/** Each character is followed by its rows from the top, as digits in base 32 whose highest bit is the left dot. */
const SHAPES = String.raw`
  0ehjlphe 14c4444e 2eh1248v 3v2421he 426aiv22 5vgu11he 668guhhe 7v124888 8ehhehhe 9ehhf12c
  Aehhvhhh Buhhuhhu Cehggghe Duhhhhhu Evgguggv Fvgguggg Gehgnhhf Hhhhvhhh Ie44444e J72222ic Khikokih Lggggggv Mhrllhhh
  Nhhpljhh Oehhhhhe Puhhuggg Qehhhlid Ruhhukih Sfgge11u Tv444444 Uhhhhhhe Vhhhhha4 Whhhllla Xhha4ahh Yhha4444 Zv1248gv
  a00e1fhf bgguhhhu c00fgggf d11fhhhf e00ehvge f698s888 g00fhhhf1e hggmphhh i40c444e j2062222ic kggikoki lc44444e
  m00qllll n00mphhh o00ehhhe p00uhhhugg q00fhhhf11 r00mpggg s00fge1u t88s8896 u00hhhjd v00hhha4 w00hhlla x00ha4ah
  y00hhhhf1e z00v248v !4444404 "aaa #aavavaa $4fke5u4 %op248j3 &cik8lid '448 (2488842 )8422248 *04lel4 +044v44
  ,00000cc48 -000v .00000cc /01248g :00cc0cc ;00cc0cc48 <248g842 =00v0v >8421248 ?eh12404 @ehnlnge [e88888e \0g8421
  ]e22222e ^4ah _0000000v {2448442 |4444444 }8442448 ~008l2 ·0004 °ciic ×0ha4ah …000000l ←048v84 →042v24
  ²c248e ³c242c µ00hhhjtgg Ødjjlppm Δ44aahhv ●0evvve ○0ehhhe ▸08cec8 ▾00ve4 ↑4el4444 ↓4444le4
  ▄0000vvvvv •00eee ±44v440v ø01ejlpeg ßcikihhm ‘248 ’448 “9ii ”99i –000v —000v
  „0000099i «05aka5 »0ka5ak ¿4048ghe ¡4044444 €78u8u87 £698s88v ©ehnpnhe ≤248420e ≥842480e ≈08l28l2
  Æfkkvkkn æ00q5fkb Œfkknkkf œ00alnkb Ł88aco8f łc46c44e Ðe99t99e đ272eiie ða4a1fhe Þguhhugg þgguhhhugg ı00c444e ȷ0062222ic
  Γvgggggg Θehhvhhe Λ4aahhhh Ξv00e00v Πvhhhhhh Σvg848gv Φ4ellle4 Ψlllle44 Ωehhhaar α00diiid βciiuhhug γ00hhaa444 δ684ehhe
  ε00fgegf ζv248gge16 η00mphhh11 θ4ahvha4 ι0088886 κ00ikoki λ844aahh ξv8e8gge16 π00vaaaa ρ00ehhhugg σ00fiiic ς00fggge16
  τ00v4443 υ00ihhhe φ00mllle44 χ00hha4ahh ψ00lllle44 ω00ahlla
  Бvgguhhu Д6aaaaavh Жlllelll Зeh161he Иhhjlphh Л799999h Уhhhf1he Цiiiiiiv1 Чhhhf111 Шllllllv Щllllllv1 Ъo88e99e Ыhhhtllt
  Ьggguhhu Эeh171he Юilltlli Яfhhf59h Єehgsghe Ґ1vggggg Ђv88e99a Ћv88e999 Џhhhhhhv4 Љskkmllm Њkkkullm
  бfguhhhe в00uhuhu г00vgggg д006aaavh ж00llell з00u161u и00hjlph л007999h м00hrlhh н00hhvhh п00vhhhh т00v4444 ф44ellle44
  ц00iiiiv1 ч00hhf11 ш00llllv щ00llllv1 ъ00o8e9e ы00hhtlt ь00gguhu э00u171u ю00iltli я00fhf9h є00fgsgf ґ01vgggg ђ8s8e99912
  ћ8s8e999 џ00hhhhv4 љ00skmlm њ00kkulm`;

/** Each character is followed by another that has its shape. */
const ALIKE = `ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΥY ΧX οo νv μµ АA ВB ЕE КK МM НH ОO РP СC ТT ХX ІI ЈJ ЅS ГΓ ПΠ ФΦ
  аa еe оo рp сc уy хx іi јj ѕs кκ ĐÐ −- ‐- ‑- ⌀Ø \`‘`;

/** Combining accents, with rows as a character's. A horn stands at the letter's top corner, and takes no room. */
const ACCENTS = {
  above: "\u030084 \u030124 \u03024a \u0303di \u0304e \u0306he \u03074 \u0308a \u030962 \u030a4a4 \u030b5a \u030ca4",
  below: "\u032304 \u032648 \u03274c \u032823",
  horn: "\u031b",
};
/** An accent takes the place of the dot. */
const DOTLESS: Readonly<Record<string, string>> = { i: "ı", j: "ȷ", і: "ı" };
/** The row of a character's box on which tails start. */
const TAIL_ROW = CHARACTER.top + 7;

/** Lines and blocks reach the edges of their box, so that they join. Each four numbers are a left, top, width and height. */
const BLOCKS: Readonly<Record<string, readonly number[]>> = {
  "─": [0, 5, 6, 1],
  "━": [0, 5, 6, 2],
  "│": [2, 0, 1, 12],
  "█": [0, 0, 6, 12],
  "░": [0, 5, 6, 1],
  "▀": [0, 0, 6, 6],
  "▄": [0, 6, 6, 6],
  "┌": [2, 5, 4, 1, 2, 5, 1, 7],
  "┐": [0, 5, 3, 1, 2, 5, 1, 7],
  "└": [2, 5, 4, 1, 2, 0, 1, 6],
  "┘": [0, 5, 3, 1, 2, 0, 1, 6],
};

const entriesIn = (table: string): [string, string][] =>
  table
    .trim()
    .split(/\s+/)
    .map((entry) => [entry[0], entry.slice(1)]);

const shapesIn = (table: string): Map<string, number[]> =>
  new Map(entriesIn(table).map(([name, digits]) => [name, Array.from(digits, (digit) => Number.parseInt(digit, 32))]));

const [ROWS_OF, ABOVE, BELOW] = [SHAPES, ACCENTS.above, ACCENTS.below].map(shapesIn);
const SHAPED_AS = new Map(entriesIn(ALIKE));

/** The rows of a letter with its accents, from the top of its box. Undefined if the font lacks any part of it. */
function rowsOf(character: string): number[] | undefined {
  if (/^\s$/.test(character)) return [];
  const [letter, ...accents] = ROWS_OF.has(character) ? character : character.normalize("NFD");
  const [above, below] = [ABOVE, BELOW].map((shapes) =>
    accents.map((accent) => shapes.get(accent)).filter((rows) => !!rows),
  );
  const hasHorn = accents.includes(ACCENTS.horn);
  const shape = ROWS_OF.get((above.length > 0 && DOTLESS[letter]) || (SHAPED_AS.get(letter) ?? letter));
  if (!shape || above.length + below.length + Number(hasHorn) < accents.length) return undefined;
  const rows = [...Array(CHARACTER.top).fill(0), ...shape];
  const stack = above.reverse().flat();
  // A tall letter makes room for its accents and a gap, by giving up rows that repeat.
  while (stack.length > 0 && rows.findIndex(Boolean) <= stack.length) {
    const repeat = rows.findIndex((dots, row) => dots && dots === rows[row + 1] && row + 1 < TAIL_ROW);
    if (repeat < 0 || rows.findIndex(Boolean) >= CHARACTER.top + 2) break;
    rows.splice(repeat, 1);
    rows.unshift(0);
  }
  const top = rows.findIndex(Boolean);
  const add = (first: number, added: readonly number[]): void => {
    for (const [row, dots] of added.entries()) rows[first + row] |= dots;
  };
  add(Math.max(0, top - 1 - stack.length), stack);
  add(TAIL_ROW, below.flat());
  if (hasHorn) add(top - 1, [1, 1]);
  return rows;
}

/** For the user, about the characters that a `DotCanvas` has lacked. */
export function lackingText(characters: ReadonlySet<string>): string {
  const listed = [...characters].slice(0, 12).join(" ") + (characters.size > 12 ? " …" : "");
  return `the font for pictures lacks ${listed}, so ? stands in; a .cast or .ans file has every letter`;
}

/** Draws into a picture in square dots of `scale` pixels. Colours are sRGB, as 0xrrggbb. */
export class DotCanvas {
  /** The characters that cannot be written are added to `lacking`. */
  constructor(
    readonly picture: Bitmap,
    readonly scale: number,
    readonly lacking?: Set<string>,
  ) {}

  fill(left: number, top: number, across: number, down: number, color: number): void {
    const { data, width, height } = this.picture;
    const pixel = [color >> 16, (color >> 8) & 255, color & 255, 255];
    const within = (dots: number, most: number): number => Math.max(0, Math.min(most, Math.round(dots * this.scale)));
    for (let y = within(top, height); y < within(top + down, height); y++) {
      for (let x = within(left, width); x < within(left + across, width); x++) data.set(pixel, 4 * (y * width + x));
    }
  }

  /** Writes a line whose box starts at this dot. A character that the font lacks becomes a question mark. */
  write(left: number, top: number, text: string, color: number): void {
    for (const [at, character] of [...text.normalize()].entries()) {
      const block = BLOCKS[character] ?? [];
      for (let first = 0; first < block.length; first += 4) {
        const [x, y, across, down] = block.slice(first);
        this.fill(left + at * CHARACTER.width + x, top + y, across, down, color);
      }
      if (block.length > 0) continue;
      const rows = rowsOf(character);
      if (!rows) this.lacking?.add(character);
      for (const [row, dots] of (rows ?? rowsOf("?") ?? []).entries()) {
        for (let dot = 0; dot < DOTS_ACROSS; dot++) {
          const isSet = (dots >> (DOTS_ACROSS - 1 - dot)) & 1;
          if (isSet) this.fill(left + at * CHARACTER.width + dot, top + row, 1, 1, color);
        }
      }
    }
  }
}
