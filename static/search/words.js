// Folding text and splitting it into words, as site_builder/text/words.py does. One table tests both.

const GREEK =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega".split(
    " ",
  );
/** @type {Record<string, string>} */
const LETTERS = { ß: "ss", ø: "o", ł: "l", đ: "d", ð: "d", æ: "ae", œ: "oe", ı: "i", ς: "σ" };
const IDEOGRAPH = "[\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af]";
const ALNUM = `(?:(?!${IDEOGRAPH})[\\p{L}\\p{N}])`;
const WORD = new RegExp(
  `(?<!${ALNUM})[a-zA-Z]/[a-zA-Z](?!${ALNUM})|${ALNUM}+(?:(?<=[a-zA-Z])(?:\\+\\+|[#*+](?!${ALNUM})))?|(?=[\\p{L}\\p{N}])${IDEOGRAPH}`,
  "gu",
);
const ONE_IDEOGRAPH = new RegExp(`^${IDEOGRAPH}$`);

/** @type {(text: string) => string[]} */
export function words(text) {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replace(
      /(?<![α-ωΑ-Ω])[α-ωΑ-Ω](?![α-ωΑ-Ω])/g,
      (letter) => `-${GREEK[letter.toLowerCase().charCodeAt(0) - 0x3b1] ?? ""}-`,
    )
    .replace(/['’][sS](?![a-zA-Z0-9])/g, "");
  return (plain.match(WORD) ?? []).map((word) =>
    [...word]
      .slice(0, 60)
      .join("")
      .toLowerCase()
      .replace(/[ßøłđðæœıς]/g, (letter) => LETTERS[letter]),
  );
}

/** @type {(word: string) => boolean} */
export const isIdeograph = (word) => ONE_IDEOGRAPH.test(word);
