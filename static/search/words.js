// Text is folded and split into words as in site_builder/text/words.py. One table tests both.

// They are in Unicode's order, which has two sigmas.
const GREEK_NAMES = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho
  sigma sigma tau upsilon phi chi psi omega`.split(/\s+/);
const LONE_GREEK_LETTER = /(?<![α-ωΑ-Ω])[α-ωΑ-Ω](?![α-ωΑ-Ω])/g;
/** @type {Record<string, string>} */
const PLAIN_LETTERS = { ß: "ss", ø: "o", ł: "l", đ: "d", ð: "d", æ: "ae", œ: "oe", ı: "i", ς: "σ" };
const SPECIAL_LETTER = /[ßøłđðæœıς]/g;
const ACCENT = /[\u0300-\u036f]/g;
const POSSESSIVE = /['’][sS](?![a-zA-Z0-9])/g;
const LONGEST_WORD = 60;

export const IDEOGRAPH = String.raw`[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]`; // Japanese, Chinese, Korean
const ONE_IDEOGRAPH = new RegExp(`^${IDEOGRAPH}$`);
const ALNUM = String.raw`(?:(?!${IDEOGRAPH})[\p{L}\p{N}])`; // This is any other letter or digit.
const SLASHED_PAIR = `(?<!${ALNUM})[a-zA-Z]/[a-zA-Z](?!${ALNUM})`; // `I/O`
const SYMBOLS = String.raw`(?:(?<=[a-zA-Z])(?:\+\+|[#*+](?!${ALNUM})))`; // The ends of `C++`, `C#` and `S*`.
const IDEOGRAPH_WORD = String.raw`(?=[\p{L}\p{N}])${IDEOGRAPH}`;
const WORD = new RegExp(`${SLASHED_PAIR}|${ALNUM}+${SYMBOLS}?|${IDEOGRAPH_WORD}`, "gu");

/**
 * Returns the words of a text in lower case and without accents: "Zoë's α-Net" gives `zoe`, `alpha` and `net`.
 * @type {(text: string) => string[]}
 */
export function words(text) {
  const unaccented = text.normalize("NFKD").replace(ACCENT, "").normalize("NFC");
  const plain = unaccented.replace(LONE_GREEK_LETTER, (letter) => `-${greekName(letter)}-`).replace(POSSESSIVE, "");
  return (plain.match(WORD) ?? []).map(fold);
}

/** @type {(letter: string) => string} */
function greekName(letter) {
  return GREEK_NAMES[letter.toLowerCase().charCodeAt(0) - "α".charCodeAt(0)] ?? "";
}

/** @type {(word: string) => string} */
function fold(word) {
  const shortened = [...word].slice(0, LONGEST_WORD).join("");
  return shortened.toLowerCase().replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter]);
}

/** @type {(word: string) => boolean} */
export const isIdeograph = (word) => ONE_IDEOGRAPH.test(word);
