// Reading the files that site_builder/search/index.py writes, each when it is first needed.

/**
 * @typedef {{format: number, papers: number, levels: number, stopWords: string[], spellings: [string, string][],
 *   topics: [string, string][], firstTerms: string[], shards: string[], lexicon: string[], chunkSize: number,
 *   chunks: string[], facets: string, dates: string}} Meta
 * @typedef {{terms: Map<string, Term>, stems: Map<string, string>, placesFile: string}} Shard
 * @typedef {{text: string, number: number, gaps: Uint8Array, weights: Uint8Array, shard: Shard}} Term
 * @typedef {{years: number[], code: number[], topics: number[][]}} Facets
 */

const FORMAT = 1;

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
async function get(path, options) {
  const reply = await fetch(new URL(path, import.meta.url), { signal: AbortSignal.timeout(20_000), ...options });
  if (!reply.ok) throw new Error(`${path} gave status ${reply.status}`);
  return reply;
}

/** @type {(bytes: Uint8Array) => Int32Array} */
function varints(bytes) {
  const values = new Int32Array(bytes.length);
  let count = 0;
  for (let at = 0, shift = 0; at < bytes.length; at++) {
    values[count] |= (bytes[at] & 127) << shift;
    shift = bytes[at] > 127 ? shift + 7 : 0;
    if (!shift) count++;
  }
  return values.subarray(0, count);
}

/** @type {(term: Term) => Int32Array} The numbers of the papers that have a term, in rising order. */
export function papersOf(term) {
  const papers = varints(term.gaps);
  for (let at = 1; at < papers.length; at++) papers[at] += papers[at - 1];
  return papers;
}

/** @type {(header: any, body: Uint8Array) => Shard} */
function toShard({ terms, counts, sizes, stems, places }, body) {
  /** @type {Shard} */
  const shard = { terms: new Map(), stems: new Map(Object.entries(stems)), placesFile: places };
  let [gap, weight] = [0, sizes.reduce((/** @type {number} */ sum, /** @type {number} */ size) => sum + size, 0)];
  for (const [number, text] of terms.entries()) {
    const [gaps, weights] = [body.subarray(gap, gap + sizes[number]), body.subarray(weight, weight + counts[number])];
    if (weights.length) shard.terms.set(text, { text, number, gaps, weights, shard });
    gap += gaps.length;
    weight += weights.length;
  }
  return shard;
}

export class Index {
  /** @type {Map<string, Promise<any>>} */
  #files = new Map();

  static async open() {
    return new Index(await (await get("index.json", { cache: "no-cache" })).json());
  }

  /** @param {Meta} meta */
  constructor(meta) {
    if (meta.format !== FORMAT) throw new Error("the site has been updated; reload the page");
    this.meta = meta;
    this.stopWords = new Set(meta.stopWords);
    this.spellings = meta.spellings.map(([pattern, american]) => ({ british: new RegExp(pattern), american }));
  }

  /** @type {<T>(name: string, read: (header: any, body: Uint8Array) => T) => Promise<T>} */
  #file(name, read) {
    const load = async () => {
      const packed = (await get(`data/${name}.bin`)).body;
      const bytes = new Uint8Array(
        await new Response(packed?.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer(),
      );
      const end = bytes.indexOf(10);
      return read(JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), bytes.subarray(end + 1));
    };
    const file = this.#files.get(name) ?? load();
    this.#files.set(name, file);
    return file;
  }

  /** @type {(text: string) => number} */
  shardNumber(text) {
    let [low, high] = [0, this.meta.firstTerms.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.meta.firstTerms[middle] <= text) low = middle;
      else high = middle;
    }
    return low;
  }

  /** @type {(number: number) => Promise<Shard>} */
  shard(number) {
    return this.#file(this.meta.shards[number], toShard);
  }

  /** @type {(text: string) => Promise<Term | undefined>} */
  async term(text) {
    return (await this.shard(this.shardNumber(text))).terms.get(text);
  }

  /** @type {(word: string) => Promise<Term | undefined>} The term of a word that occurs in some paper. */
  async termOfWord(word) {
    return this.term((await this.shard(this.shardNumber(word))).stems.get(word) ?? word);
  }

  /** @type {(term: Term, among?: Map<number, unknown>) => Promise<Map<number, number[]>>} By paper, where a term stands. */
  async places(term, among) {
    const { sizes, body } = await this.#file(term.shard.placesFile, (/** @type {number[]} */ sizes, body) => ({
      sizes,
      body,
    }));
    const start = sizes.slice(0, term.number).reduce((sum, size) => sum + size, 0);
    const values = varints(body.subarray(start, start + sizes[term.number]));
    const found = new Map();
    let at = 0;
    for (const paper of papersOf(term)) {
      const places = [];
      for (let place = 0; values[at]; at++) {
        place += values[at] - 1;
        places.push(place);
      }
      at++;
      if (places.length && (!among || among.has(paper))) found.set(paper, places);
    }
    return found;
  }

  /** @type {(word: string, end: "first" | "last") => Promise<[string, number][]>} Words that start, or end, like this one. */
  lexicon(word, end) {
    const buckets = this.meta.lexicon.length / 2;
    const [a, b] = [...word].slice(end === "first" ? 0 : -2).map((letter) => letter.codePointAt(0) ?? 0);
    return this.#file(
      this.meta.lexicon[((31 * a + (b ?? 0)) % buckets) + (end === "first" ? 0 : buckets)],
      Object.entries,
    );
  }

  /** @type {(number: number) => Promise<{slug: string, title: string, related: number[]}>} */
  async paper(number) {
    const { chunks, chunkSize } = this.meta;
    const columns = await this.#file(chunks[Math.floor(number / chunkSize)], (/** @type {any[][]} */ header) => header);
    const [slug, title, related] = columns.map((column) => column[number % chunkSize]);
    return { slug, title, related };
  }

  /** @type {() => Promise<Facets>} */
  facets() {
    return this.#file(this.meta.facets, (header) => header);
  }

  /** @type {() => Promise<number[]>} Each paper's date, as YYYYMMDD. */
  dates() {
    return this.#file(this.meta.dates, (header) => header);
  }
}
