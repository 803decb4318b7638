// Reading the files that site_builder/site/search/index.py writes, each when it is first needed.
// Papers go by their numbers. A term is a word's stem, or a label such as `year:2025`.

/**
 * @typedef {object} Meta What index.json holds.
 * @property {number} format
 * @property {number} papers How many there are.
 * @property {number} levels How many steps a term's weight in a paper is rounded to.
 * @property {string[]} stopWords
 * @property {[british: string, american: string][]} spellings A pattern and its replacement.
 * @property {[slug: string, name: string][]} topics
 * @property {string[]} firstTerms Where each shard starts.
 * @property {string[]} shards File names.
 * @property {string[]} lexicon File names: half for words by their start, then half for words by their end.
 * @property {string[]} chunks File names: the titles and slugs of `chunkSize` papers each.
 * @property {number} chunkSize
 * @property {string[]} related File names: the related papers of `relatedSize` papers each.
 * @property {number} relatedSize
 * @property {string} facets A file name.
 * @property {string} dates A file name.
 */
/**
 * @typedef {object} ShardHeader
 * @property {string[]} terms
 * @property {number[]} counts For each term, how many papers have it.
 * @property {number[]} sizes For each term, how many bytes its gaps take.
 * @property {Record<string, string>} stems The stem of each word that is not its own stem.
 * @property {[file: string, firstNumber: number]} places The places file, and the number there of the first term.
 */
/**
 * @typedef {object} Facets Each list has one item a paper.
 * @property {number[]} years 0 if the paper has no date.
 * @property {number[]} code 1 if the paper has code, else 0.
 * @property {number[][]} topics Positions in `Index.topics`.
 */
/** @typedef {{slug: string, title: string}} Paper */
/** @typedef {{word: string, commonness: number}} LexiconWord Commonness is log2 of its papers, rounded down. */

const FORMAT = 1;
const TIMEOUT_MS = 20_000;
const NEWLINE = 0x0a;
const LEXICON_HASH_FACTOR = 31;

// A varint is a number in seven bits a byte, lowest first. A byte's top bit says that another follows.
const VARINT_BITS = 7;
const VARINT_VALUE = 0b0111_1111;
const VARINT_CONTINUES = 0b1000_0000;

// A weight is one byte: its level, then one bit that says whether the term is in the title.
const LEVEL_SHIFT = 1;
const IN_TITLE = 0b1;

/** @type {(numbers: number[]) => number} */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * One of several pieces that lie end to end and have the given sizes.
 * @type {(bytes: Uint8Array, sizes: number[], number: number) => Uint8Array}
 */
function piece(bytes, sizes, number) {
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
async function readBinary(reply) {
  const stream = reply.body?.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const lineEnd = bytes.indexOf(NEWLINE);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
  return { header, body: bytes.subarray(lineEnd + 1) };
}

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
async function fetchFile(path, options) {
  const reply = await fetch(new URL(path, import.meta.url), { signal: AbortSignal.timeout(TIMEOUT_MS), ...options });
  if (!reply.ok) throw new Error(`${path} gave status ${reply.status}`);
  return reply;
}

/** The papers that have a term, and its weight in each. */
export class Term {
  #gaps;
  #weights;

  /**
   * @param {Shard} shard
   * @param {number} number Its position in the shard.
   * @param {Uint8Array} gaps Varints: the distance from each paper to the one before.
   * @param {Uint8Array} weights
   */
  constructor(shard, number, gaps, weights) {
    this.shard = shard;
    this.number = number;
    this.text = shard.header.terms[number];
    this.paperCount = weights.length;
    this.#gaps = gaps;
    this.#weights = weights;
  }

  /**
   * The papers' numbers, in rising order.
   * @type {() => Int32Array}
   */
  papers() {
    const papers = readVarints(this.#gaps);
    for (let at = 1; at < papers.length; at++) papers[at] += papers[at - 1];
    return papers;
  }

  /**
   * The weight in the paper `papers()[at]`, from 1 to `Meta.levels`.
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

/** The terms of one stretch of the alphabet, and the stem of each word in that stretch. */
class Shard {
  /**
   * Each term is made once, so that terms can be compared with `===`.
   * @type {Map<string, Term>}
   */
  #terms = new Map();
  #gaps;
  #weights;

  /** @param {{header: ShardHeader, body: Uint8Array}} file The body has all terms' gaps, then all their weights. */
  constructor({ header, body }) {
    const weightsStart = sum(header.sizes);
    this.header = header;
    this.#gaps = body.subarray(0, weightsStart);
    this.#weights = body.subarray(weightsStart);
  }

  /** @type {(word: string) => string} */
  stem(word) {
    return Object.hasOwn(this.header.stems, word) ? this.header.stems[word] : word;
  }

  /** @type {(text: string) => Term | undefined} */
  term(text) {
    if (this.#terms.has(text)) return this.#terms.get(text);
    const { terms, counts, sizes } = this.header;
    const number = terms.indexOf(text);
    if (number < 0 || counts[number] === 0) return undefined;
    const term = new Term(this, number, piece(this.#gaps, sizes, number), piece(this.#weights, counts, number));
    this.#terms.set(text, term);
    return term;
  }
}

/** One build's index. It fetches each file once, and keeps it. */
export class Index {
  /** @type {Map<string, Promise<any>>} */
  #files = new Map();

  /** @type {() => Promise<Index>} */
  static async open() {
    const reply = await fetchFile("index.json", { cache: "no-cache" });
    return new Index(await reply.json());
  }

  /** @param {Meta} meta */
  constructor(meta) {
    if (meta.format !== FORMAT) throw new Error("the site has been updated; reload the page");
    this.meta = meta;
    this.stopWords = new Set(meta.stopWords);
    this.spellings = meta.spellings.map(([british, american]) => ({ british: new RegExp(british), american }));
    this.topics = meta.topics.map(([slug, name]) => ({ slug, name }));
  }

  /** @type {<T>(fileName: string, read: (reply: Response) => Promise<T>) => Promise<T>} */
  #load(fileName, read) {
    const file = this.#files.get(fileName) ?? fetchFile(`data/${fileName}`).then(read);
    this.#files.set(fileName, file);
    return file;
  }

  /** @type {(name: string) => Promise<any>} */
  #json(name) {
    return this.#load(`${name}.json`, (reply) => reply.json());
  }

  /**
   * A paper's item in a list that is spread over several files.
   * @type {(names: string[], papersPerFile: number, paper: number) => Promise<any>}
   */
  async #itemOf(names, papersPerFile, paper) {
    const items = await this.#json(names[Math.floor(paper / papersPerFile)]);
    return items[paper % papersPerFile];
  }

  /**
   * Which shard a term or a word would be in, by binary search.
   * @type {(text: string) => number}
   */
  shardNumber(text) {
    let low = 0;
    let high = this.meta.firstTerms.length;
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (this.meta.firstTerms[middle] <= text) low = middle;
      else high = middle;
    }
    return low;
  }

  /** @type {(number: number) => Promise<Shard>} */
  shard(number) {
    return this.#load(`${this.meta.shards[number]}.bin`, async (reply) => new Shard(await readBinary(reply)));
  }

  /** @type {(text: string) => Promise<Term | undefined>} */
  async term(text) {
    const shard = await this.shard(this.shardNumber(text));
    return shard.term(text);
  }

  /**
   * The term of a word that occurs in some paper.
   * @type {(word: string) => Promise<Term | undefined>}
   */
  async termOfWord(word) {
    const shard = await this.shard(this.shardNumber(word));
    return this.term(shard.stem(word));
  }

  /**
   * By paper, where in its text a term stands. With `among`, only for the papers that are keys of it.
   * @type {(term: Term, among?: Map<number, unknown>) => Promise<Map<number, number[]>>}
   */
  async places(term, among) {
    const [name, firstNumber] = term.shard.header.places;
    const { header: sizes, body } = await this.#load(`${name}.bin`, readBinary);
    // For each paper: one more than the distance from place to place, then a zero.
    const values = readVarints(piece(body, sizes, firstNumber + term.number));
    const byPaper = new Map();
    let at = 0;
    for (const paper of term.papers()) {
      const places = [];
      let place = 0;
      while (values[at]) {
        place += values[at] - 1;
        places.push(place);
        at++;
      }
      at++; // Past the zero.
      if (places.length && (!among || among.has(paper))) byPaper.set(paper, places);
    }
    return byPaper;
  }

  /**
   * The words that share this one's first two letters, or its last two, along with others of the same file.
   * @type {(word: string, side: "start" | "end") => Promise<LexiconWord[]>}
   */
  async lexicon(word, side) {
    const half = this.meta.lexicon.length / 2;
    const names = side === "start" ? this.meta.lexicon.slice(0, half) : this.meta.lexicon.slice(half);
    const letters = side === "start" ? [...word].slice(0, 2) : [...word].slice(-2);
    const [first, second = 0] = letters.map((letter) => letter.codePointAt(0) ?? 0);
    const listed = await this.#json(names[(LEXICON_HASH_FACTOR * first + second) % half]);
    return Object.keys(listed).map((other) => ({ word: other, commonness: listed[other] }));
  }

  /** @type {(number: number) => Promise<Paper>} */
  async paper(number) {
    const [title, slugOrLength] = await this.#itemOf(this.meta.chunks, this.meta.chunkSize, number);
    if (typeof slugOrLength === "string") return { title, slug: slugOrLength };
    // A slug that is the start of the title's plain letters is stored as its length.
    const plainTitle = title.replace(/[^A-Za-z0-9]+/g, "-").toLowerCase();
    return { title, slug: plainTitle.slice(0, slugOrLength) };
  }

  /** @type {(paper: number) => Promise<number[]>} */
  related(paper) {
    return this.#itemOf(this.meta.related, this.meta.relatedSize, paper);
  }

  /** @type {() => Promise<Facets>} */
  facets() {
    return this.#json(this.meta.facets);
  }

  /**
   * Each paper's date, as YYYYMMDD.
   * @type {() => Promise<number[]>}
   */
  dates() {
    return this.#json(this.meta.dates);
  }
}
