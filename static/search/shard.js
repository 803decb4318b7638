// The bytes of a shard and of a places file are read here. site_builder/site/search/postings.py describes each stream.

/**
 * @typedef {object} ShardHeader
 * @property {string[]} terms
 * @property {number[]} counts For each term, how many papers have it.
 * @property {string[]} forms For each term, how it is written, with spaces between. Empty if only as itself.
 * @property {number[]} streams How many bytes the gaps, the weights, the forms and the hints take.
 */
/**
 * @typedef {object} Postings A term in one segment. The typed arrays have one item for each paper that has it.
 * @property {string[]} forms
 * @property {Int32Array} papers
 * @property {Uint8Array} weights
 * @property {Int32Array} formBits
 * @property {Int32Array} hintBits Each hint at a word that stands beside the term in the paper sets a bit.
 * @property {number} number Its position in its shard.
 */

const NEWLINE = 0x0a;
const MOST_FORMS = 28; // Any further forms of a term count as its last.

// A varint is a number in seven bits a byte, lowest first. A byte's top bit says that another follows.
const VARINT_BITS = 7;
const VARINT_VALUE = 0b0111_1111;
const VARINT_CONTINUES = 0b1000_0000;

// A weight is one byte: its level, then one bit that says whether the term is in the title.
const LEVEL_SHIFT = 1;
const IN_TITLE = 0b1;

/** @type {(numbers: number[]) => number} */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * Returns one of several pieces that lie end to end and have the given sizes.
 * @type {(bytes: Uint8Array, sizes: number[], number: number) => Uint8Array}
 */
export function piece(bytes, sizes, number) {
  const start = sum(sizes.slice(0, number));
  return bytes.subarray(start, start + sizes[number]);
}

/** @type {(bytes: Uint8Array) => Int32Array} */
function readVarints(bytes) {
  const values = new Int32Array(bytes.length);
  let count = 0;
  let shift = 0;
  for (let at = 0; at < bytes.length; at++) {
    values[count] |= (bytes[at] & VARINT_VALUE) << shift;
    if (bytes[at] & VARINT_CONTINUES) {
      shift += VARINT_BITS;
    } else {
      shift = 0;
      count++;
    }
  }
  return values.subarray(0, count);
}

/**
 * A `.bin` file is compressed, and holds a line of JSON and then bytes.
 * @type {(reply: Response) => Promise<{header: any, body: Uint8Array}>}
 */
export async function readBinary(reply) {
  const stream = reply.body?.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const lineEnd = bytes.indexOf(NEWLINE);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
  return { header, body: bytes.subarray(lineEnd + 1) };
}

/**
 * Returns, for each of some papers, where a term stands in one of the forms.
 * @param {Uint8Array} bytes The term's piece of a places file.
 * @param {Postings} postings
 * @param {{forms: number, among: Set<number>}} wanted
 * @returns {Map<number, number[]>}
 */
export function readPlaces(bytes, postings, { forms, among }) {
  const values = readVarints(bytes);
  const byPaper = new Map();
  let at = 0;
  for (const [number, paper] of postings.papers.entries()) {
    const own = postings.formBits[number];
    const isMixed = (own & (own - 1)) !== 0; // With several forms, each value also says which.
    const places = [];
    for (let place = 0; values[at]; at++) {
      place += (isMixed ? Math.floor(values[at] / MOST_FORMS) : values[at]) - 1;
      if (forms & (isMixed ? 1 << (values[at] % MOST_FORMS) : own)) places.push(place);
    }
    at++; // A zero ends each paper.
    if (among.has(paper)) byPaper.set(paper, places);
  }
  return byPaper;
}

/** @type {(number: number) => number} */
const bitOfForm = (number) => 1 << Math.min(number, MOST_FORMS - 1);

/**
 * Returns a bit for each form that passes the test.
 * @type {(forms: string[], test: (form: string) => boolean) => number}
 */
export const bitsOfForms = (forms, test) =>
  forms.reduce((bits, form, number) => (test(form) ? bits | bitOfForm(number) : bits), 0);

/**
 * Returns the bits that the same forms have in another list.
 * @type {(bits: number, from: string[], to: string[]) => number}
 */
export const renumberedForms = (bits, from, to) =>
  bitsOfForms(to, (form) => from.includes(form) && (bits & bitOfForm(from.indexOf(form))) !== 0);

/** @type {(lists: ArrayLike<number>[]) => Int32Array} */
function endToEnd(lists) {
  const sizes = lists.map((list) => list.length);
  const all = new Int32Array(sum(sizes));
  for (const [at, list] of lists.entries()) all.set(list, sum(sizes.slice(0, at)));
  return all;
}

/** A term knows the papers that have it, in all segments. Each array has one item for each of them. */
export class Term {
  #weights;

  /**
   * @param {string} text
   * @param {(Postings | undefined)[]} bySegment
   */
  constructor(text, bySegment) {
    const parts = bySegment.filter((part) => part !== undefined);
    this.text = text;
    this.bySegment = bySegment;
    this.forms = [...new Set(parts.flatMap((part) => part.forms))];
    /** The papers' numbers are in rising order. */
    this.papers = endToEnd(parts.map((part) => part.papers));
    /** Each of `forms` that the paper has sets a bit. None is set if the term is only part of a word, or a label. */
    this.formBits = endToEnd(
      parts.map(({ forms, formBits }, at) =>
        at ? formBits.map((bits) => renumberedForms(bits, forms, this.forms)) : formBits,
      ),
    );
    this.#weights = endToEnd(parts.map((part) => part.weights));
  }

  /**
   * Returns the weight in the paper `papers[at]`, from 1 to `Meta.levels`.
   * @type {(at: number) => number}
   */
  level(at) {
    return this.#weights[at] >> LEVEL_SHIFT;
  }

  /** @type {(at: number) => boolean} */
  isInTitle(at) {
    return (this.#weights[at] & IN_TITLE) !== 0;
  }
}

/** A shard has the terms of one stretch of the alphabet, in one segment. */
export class Shard {
  /** @param {{header: ShardHeader, body: Uint8Array}} file */
  constructor({ header, body }) {
    const [gaps, weights, forms, hints] = header.streams.map((_, at) => piece(body, header.streams, at));
    this.header = header;
    this.gaps = readVarints(gaps);
    this.weights = weights;
    this.formBits = readVarints(forms);
    this.hintBits = readVarints(hints);
    this.starts = [0];
    for (const count of header.counts) this.starts.push(this.starts[this.starts.length - 1] + count);
  }

  /** @type {(number: number) => string[]} */
  formsOf(number) {
    const forms = this.header.forms[number];
    return forms ? forms.split(" ") : [this.header.terms[number]];
  }

  /** @type {(text: string) => Postings | undefined} */
  postings(text) {
    const number = this.header.terms.indexOf(text);
    if (number < 0) return undefined;
    const [start, end] = this.starts.slice(number, number + 2);
    const papers = this.gaps.slice(start, end);
    for (let at = 1; at < papers.length; at++) papers[at] += papers[at - 1];
    return {
      forms: this.formsOf(number),
      papers,
      weights: this.weights.subarray(start, end),
      formBits: this.formBits.subarray(start, end),
      hintBits: this.hintBits.subarray(start, end),
      number,
    };
  }
}
