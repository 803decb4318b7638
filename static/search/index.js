// Reading the files that site_builder/search/index.py writes, each when it is first needed.

/**
 * @typedef {{format: number, papers: number, levels: number, stopWords: string[], spellings: [string, string][],
 *   topics: [string, string][], firstTerms: string[], shards: string[], lexicon: string[], chunkSize: number,
 *   chunks: string[], relatedSize: number, related: string[], facets: string, dates: string}} Meta
 * @typedef {{terms: string[], counts: number[], sizes: number[], stems: Record<string, string>, places: [string, number]}} Header
 * @typedef {{text: string, number: number, gaps: Uint8Array, weights: Uint8Array, shard: Shard}} Term
 * @typedef {{years: number[], code: number[], topics: number[][]}} Facets
 */

const FORMAT = 1;

/** @type {(sizes: number[], count: number) => number} */
const sumOfFirst = (sizes, count) => sizes.slice(0, count).reduce((sum, size) => sum + size, 0);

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

/** The terms of one stretch of the alphabet, and the stem of each word in that stretch. */
export class Shard {
  /** @type {Map<string, Term>} */
  #terms = new Map();

  /**
   * @param {Header} header
   * @param {Uint8Array} body
   */
  constructor(header, body) {
    this.header = header;
    this.body = body;
  }

  /** @type {(word: string) => string} */
  stem(word) {
    return Object.hasOwn(this.header.stems, word) ? this.header.stems[word] : word;
  }

  /** @type {(text: string) => Term | undefined} */
  term(text) {
    const { terms, counts, sizes } = this.header;
    const number = this.#terms.has(text) ? -1 : terms.indexOf(text);
    if (counts[number]) {
      const [gap, weight] = [sumOfFirst(sizes, number), sumOfFirst(sizes, Infinity) + sumOfFirst(counts, number)];
      const [gaps, weights] = [
        this.body.subarray(gap, gap + sizes[number]),
        this.body.subarray(weight, weight + counts[number]),
      ];
      this.#terms.set(text, { text, number, gaps, weights, shard: this });
    }
    return this.#terms.get(text);
  }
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

  /** @type {<T>(path: string, read: (reply: Response) => Promise<T>) => Promise<T>} */
  #once(path, read) {
    const file = this.#files.get(path) ?? get(path).then(read);
    this.#files.set(path, file);
    return file;
  }

  /** @type {(name: string) => Promise<any>} */
  #json(name) {
    return this.#once(`data/${name}.json`, (reply) => reply.json());
  }

  /** @type {<T>(name: string, read: (header: any, body: Uint8Array) => T) => Promise<T>} A line of JSON, then bytes. */
  #binary(name, read) {
    return this.#once(`data/${name}.bin`, async (reply) => {
      const bytes = new Uint8Array(
        await new Response(reply.body?.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer(),
      );
      const end = bytes.indexOf(10);
      return read(JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), bytes.subarray(end + 1));
    });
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
    return this.#binary(this.meta.shards[number], (header, body) => new Shard(header, body));
  }

  /** @type {(text: string) => Promise<Term | undefined>} */
  async term(text) {
    return (await this.shard(this.shardNumber(text))).term(text);
  }

  /** @type {(word: string) => Promise<Term | undefined>} The term of a word that occurs in some paper. */
  async termOfWord(word) {
    return this.term((await this.shard(this.shardNumber(word))).stem(word));
  }

  /** @type {(term: Term, among?: Map<number, unknown>) => Promise<Map<number, number[]>>} By paper, where a term stands. */
  async places(term, among) {
    const [name, first] = term.shard.header.places;
    const { sizes, body } = await this.#binary(name, (/** @type {number[]} */ sizes, body) => ({ sizes, body }));
    const start = sumOfFirst(sizes, first + term.number);
    const values = varints(body.subarray(start, start + sizes[first + term.number]));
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
    const bucket = ((31 * a + (b ?? 0)) % buckets) + (end === "first" ? 0 : buckets);
    return this.#json(this.meta.lexicon[bucket]).then(Object.entries);
  }

  /** @type {(number: number) => Promise<{slug: string, title: string}>} */
  async paper(number) {
    const { chunks, chunkSize } = this.meta;
    const [title, slug] = (await this.#json(chunks[Math.floor(number / chunkSize)]))[number % chunkSize];
    return {
      title,
      slug:
        typeof slug === "string"
          ? slug
          : title
              .replace(/[^A-Za-z0-9]+/g, "-")
              .toLowerCase()
              .slice(0, slug),
    };
  }

  /** @type {(number: number) => Promise<number[]>} */
  async related(number) {
    const { related, relatedSize } = this.meta;
    return (await this.#json(related[Math.floor(number / relatedSize)]))[number % relatedSize];
  }

  /** @type {() => Promise<Facets>} */
  facets() {
    return this.#json(this.meta.facets);
  }

  /** @type {() => Promise<number[]>} Each paper's date, as YYYYMMDD. */
  dates() {
    return this.#json(this.meta.dates);
  }
}
