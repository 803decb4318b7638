// The bytes of a shard and of a places file are read here. site_builder/site/search/postings.py describes each stream.

/**
 * @typedef {object} ShardHeader
 * @property {string[]} terms
 * @property {number[]} counts For each term, how many papers have it.
 * @property {string[]} forms For each term, how it is written, with spaces between. Empty if only as itself.
 * @property {number[]} streams How many bytes the gaps, the weights, the forms and the hints take.
 * @property {[file: string, firstNumber: number]} places The places file, and the number there of the first term.
 */

const NEWLINE = 0x0a;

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
 * @param {Term} term
 * @param {{forms: number, among: Set<number>, mostForms: number}} wanted
 * @returns {Map<number, number[]>}
 */
export function readPlaces(bytes, term, { forms, among, mostForms }) {
  const values = readVarints(bytes);
  const byPaper = new Map();
  let at = 0;
  for (const [number, paper] of term.papers.entries()) {
    const own = term.formBits[number];
    const isMixed = (own & (own - 1)) !== 0; // With several forms, each value also says which.
    const places = [];
    for (let place = 0; values[at]; at++) {
      place += (isMixed ? Math.floor(values[at] / mostForms) : values[at]) - 1;
      if (forms & (isMixed ? 1 << (values[at] % mostForms) : own)) places.push(place);
    }
    at++; // A zero ends each paper.
    if (among.has(paper)) byPaper.set(paper, places);
  }
  return byPaper;
}

/** A term knows the papers that have it. Each array has one item for each of them. */
export class Term {
  #weights;

  /**
   * @param {Shard} shard
   * @param {number} number Its position in the shard.
   */
  constructor(shard, number) {
    const start = shard.starts[number];
    const end = shard.starts[number + 1];
    this.shard = shard;
    this.number = number;
    this.text = shard.header.terms[number];
    this.forms = shard.formsOf(number);
    /** The papers' numbers are in rising order. */
    this.papers = shard.gaps.slice(start, end);
    for (let at = 1; at < this.papers.length; at++) this.papers[at] += this.papers[at - 1];
    /** Each of `forms` that the paper has sets a bit. None is set if the term is only part of a word, or a label. */
    this.formBits = shard.formBits.subarray(start, end);
    /** Each hint at a word that stands beside the term in the paper sets a bit. */
    this.hintBits = shard.hintBits.subarray(start, end);
    this.#weights = shard.weights.subarray(start, end);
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

/** A shard has the terms of one stretch of the alphabet. */
export class Shard {
  /**
   * Each term is made once, so that terms can be compared with `===`.
   * @type {Term[]}
   */
  #terms = [];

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

  /** @type {(number: number) => Term} */
  termAt(number) {
    this.#terms[number] ??= new Term(this, number);
    return this.#terms[number];
  }

  /** @type {(text: string) => Term | undefined} */
  term(text) {
    const number = this.header.terms.indexOf(text);
    return number < 0 ? undefined : this.termAt(number);
  }
}
