// The files that site_builder/site/search/index.py writes are read here, each when it is first needed.
// Papers go by their numbers. A term is a word's stem, or a label such as `:has:code`.
import { crc32 } from "./crc32.js";
import { piece, readBinary, readPlaces, renumberedForms, Shard, Term } from "./shard.js";
import { stem } from "./stems.js";

/**
 * @typedef {object} Meta What index.json holds.
 * @property {number} format
 * @property {number} papers How many there are.
 * @property {number} levels How many steps a term's weight in a paper is rounded to.
 * @property {string} version Changes whenever any file of the index does.
 * @property {number} hints How many different hints at a neighbouring word there are.
 * @property {number} mostHinted A term that more papers of a segment have has no hints there.
 * @property {string[]} has What `has:` takes.
 * @property {string[]} stopWords
 * @property {[british: string, american: string][]} spellings A pattern and its replacement.
 * @property {[singular: string, plural: string][]} plurals The irregular ones.
 * @property {[slug: string, name: string][]} topics
 * @property {Segment[]} segments The sealed one, then the open one. Either may be missing.
 * @property {string[]} chunks File names: the titles and slugs of `chunkSize` papers each.
 * @property {number} chunkSize
 * @property {string[]} related File names: the related papers of `relatedSize` papers each.
 * @property {number} relatedSize
 * @property {Record<string, string>} names A file name for each kind of name that the owner has rules for.
 * @property {[name: string, type: string, file: string][]} fields The owner's own.
 * @property {import("./similar.js").TastesMeta} tastes
 */
/**
 * @typedef {object} Segment The files of some papers that arrived one after the other.
 * @property {number} firstPaper
 * @property {string[]} starts Where in the alphabet each shard starts.
 * @property {string[]} shards File names.
 * @property {string} places The name of the file that has, for each shard, its places file and first term there.
 * @property {string[]} lexicon File names: half for words by their start, then half for words by their end.
 * @property {string} authors The name of the file that names the authors' files, which count from `firstPaper`.
 * @property {string} facets A file name.
 * @property {string} dates A file name.
 * @property {string} added A file name.
 */
/**
 * @typedef {object} Facets Each list has one item a paper.
 * @property {number[]} years 0 if the paper has no date.
 * @property {number[]} code 1 if the paper has code, else 0.
 * @property {number[][]} topics Positions in `Index.topics`.
 */
/**
 * @typedef {object} NameRule One name of content/names.yml, or a venue whose spellings were joined.
 * @property {string[]} askedBy Spellings, as their words.
 * @property {string[]} keys Those of all its spellings.
 * @property {boolean} isForAllPapers
 * @property {number[]} papers
 */
/** @typedef {{slug: string, title: string, standing?: string}} Paper Its standing is a word such as "Retracted". */
/** @typedef {{name: string[], papers: number[]}} Author */
/** @typedef {{word: string, commonness: number}} LexiconWord Commonness is log2 of its papers, rounded down. */

const FORMAT = 4;
const TIMEOUT_MS = 8000;
const VERSION_TIMEOUT_MS = 1500;
const LEXICON_HASH_FACTOR = 31;
const LAST_CHARACTER = "\uffff";

/**
 * A build writes index.json in here, in its copy for api.js; see site_builder/site/static.py.
 * @type {Meta | null}
 */
const BUILT_IN_META = null;

/**
 * The browser's cache may hold a wrong reply for these, such as a network's login page.
 * @type {Set<string>}
 */
const failedFiles = new Set();

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
async function fetchFile(path, options) {
  const reply = await fetch(new URL(path, import.meta.url), { signal: AbortSignal.timeout(TIMEOUT_MS), ...options });
  if (!reply.ok) throw new Error(`${path} gave status ${reply.status}`);
  return reply;
}

/**
 * Returns the version of the index that the host has now. Null if it does not say soon, since the open one may still
 * do.
 * @type {() => Promise<string | null>}
 */
function publishedVersion() {
  const reply = fetchFile("version.json", { cache: "no-cache", signal: AbortSignal.timeout(VERSION_TIMEOUT_MS) });
  return reply.then((found) => found.json()).catch(() => null);
}

/**
 * Returns which shard a term or a word would be in.
 * @type {(segment: Segment, text: string) => number}
 */
const shardNumber = ({ starts }, text) => starts.findLastIndex((start) => start <= text);

/** The index of one build fetches each file once, and keeps it. */
export class Index {
  /** @type {Map<string, Promise<any>>} */
  #files = new Map();
  /**
   * Each term is made once, so that terms can be compared with `===`.
   * @type {Map<string, Term>}
   */
  #terms = new Map();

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
    this.singulars = new Map(meta.plurals.flatMap((pair) => pair.map((word) => [word, pair[0]])));
    this.topics = meta.topics.map(([slug, name]) => ({ slug, name }));
  }

  /** @type {<T>(fileName: string, read: (reply: Response) => Promise<T>) => Promise<T>} */
  #load(fileName, read) {
    let file = this.#files.get(fileName);
    if (!file) {
      file = fetchFile(`data/${fileName}`, { cache: failedFiles.delete(fileName) ? "reload" : "default" }).then(read);
      file.catch(() => failedFiles.add(fileName));
      this.#files.set(fileName, file);
    }
    return file;
  }

  /** @type {(name: string) => Promise<any>} */
  #json(name) {
    return this.#load(`${name}.json`, (reply) => reply.json());
  }

  /** @type {(name: string) => ReturnType<typeof readBinary>} */
  binary(name) {
    return this.#load(`${name}.bin`, readBinary);
  }

  /**
   * Returns a paper's item in a list that is spread over several files.
   * @type {(names: string[], papersPerFile: number, paper: number) => Promise<any>}
   */
  async #itemOf(names, papersPerFile, paper) {
    const items = await this.#json(names[Math.floor(paper / papersPerFile)]);
    return items[paper % papersPerFile];
  }

  /**
   * Returns the items that each segment has, end to end.
   * @type {<T>(itemsOf: (segment: Segment, at: number) => Promise<T[]>) => Promise<T[]>}
   */
  async #ofAllSegments(itemsOf) {
    return /** @type {any[]} */ ([]).concat(...(await Promise.all(this.meta.segments.map(itemsOf))));
  }

  /** @type {(name: string) => Promise<Shard>} */
  #shard(name) {
    return this.#load(`${name}.bin`, async (reply) => new Shard(await readBinary(reply)));
  }

  /**
   * Returns, for each segment, the names of the shards that have the terms with a prefix.
   * @type {(prefix: string) => string[][]}
   */
  shardsStartingWith(prefix) {
    return this.meta.segments.map((segment) =>
      segment.shards.slice(shardNumber(segment, prefix), shardNumber(segment, prefix + LAST_CHARACTER) + 1),
    );
  }

  /**
   * Returns the terms of those shards that pass a test.
   * @type {(prefix: string, test: (text: string, forms: string[]) => boolean) => Promise<Term[]>}
   */
  async termsAround(prefix, test) {
    const names = this.shardsStartingWith(prefix).flat();
    const shards = await Promise.all(names.map((name) => this.#shard(name)));
    const texts = shards.flatMap((shard) => shard.header.terms.filter((text, at) => test(text, shard.formsOf(at))));
    const terms = await Promise.all([...new Set(texts)].sort().map((text) => this.term(text)));
    return terms.filter((term) => term !== undefined);
  }

  /** @type {(prefix: string) => Promise<Term[]>} */
  termsStartingWith(prefix) {
    return this.termsAround(prefix, (text) => text.startsWith(prefix));
  }

  /** @type {(text: string) => Promise<Term | undefined>} */
  async term(text) {
    const names = this.meta.segments.map((segment) => segment.shards[shardNumber(segment, text)]);
    const shards = await Promise.all(names.map((name) => this.#shard(name)));
    if (!this.#terms.has(text)) {
      const bySegment = shards.map((shard) => shard.postings(text));
      if (bySegment.some(Boolean)) this.#terms.set(text, new Term(text, bySegment));
    }
    return this.#terms.get(text);
  }

  /** @type {(labels: string[]) => Promise<number[]>} */
  async papersWithAny(labels) {
    const terms = await Promise.all(labels.map((label) => this.term(label)));
    return terms.flatMap((term) => (term ? [...term.papers] : []));
  }

  /** @type {(word: string) => Promise<Term | undefined>} */
  termOfWord(word) {
    return this.term(stem(this, word));
  }

  /**
   * Returns, for each of some papers, where in its text a term stands in one of the forms.
   * @type {(term: Term, forms: number, among: Set<number>) => Promise<Map<number, number[]>>}
   */
  async places(term, forms, among) {
    const found = await this.#ofAllSegments(async (segment, at) => {
      const postings = term.bySegment[at];
      if (!postings?.papers.some((paper) => among.has(paper))) return [];
      const [name, firstNumber] = (await this.#json(segment.places))[shardNumber(segment, term.text)];
      const { header: sizes, body } = await this.binary(name);
      const wanted = { forms: renumberedForms(forms, term.forms, postings.forms), among };
      return [...readPlaces(piece(body, sizes, firstNumber + postings.number), postings, wanted)];
    });
    return new Map(found);
  }

  /** Fetching the lists of places files beside the shards saves a phrase one round of requests. */
  prepareForPlaces() {
    return Promise.all(this.meta.segments.map(({ places }) => this.#json(places)));
  }

  /**
   * Returns the words that share this one's first two letters, or its last two, along with others of the same file.
   * @type {(word: string, side: "start" | "end") => Promise<LexiconWord[]>}
   */
  lexicon(word, side) {
    const letters = side === "start" ? [...word].slice(0, 2) : [...word].slice(-2);
    const [first, second = 0] = letters.map((letter) => letter.codePointAt(0) ?? 0);
    return this.#ofAllSegments(async ({ lexicon }) => {
      const half = lexicon.length / 2;
      const bucket = (side === "start" ? 0 : half) + ((LEXICON_HASH_FACTOR * first + second) % half);
      const { header: listed } = await this.binary(lexicon[bucket]);
      return Object.keys(listed).map((other) => ({ word: other, commonness: listed[other] }));
    });
  }

  /** @type {(number: number) => Promise<Paper>} */
  async paper(number) {
    const [title, slugOrLength, standing] = await this.#itemOf(this.meta.chunks, this.meta.chunkSize, number);
    if (typeof slugOrLength === "string") return { title, slug: slugOrLength, standing };
    // A slug that is the start of the title's plain letters is stored as its length.
    const plainTitle = title.replace(/[^A-Za-z0-9]+/g, "-").toLowerCase();
    return { title, slug: plainTitle.slice(0, slugOrLength), standing };
  }

  /**
   * Returns the number of each slug that the site has, or had for a paper that was merged into another.
   * @type {(slugs: string[]) => Promise<Map<string, number>>}
   */
  async numbersOf(slugs) {
    const files = this.meta.tastes.slugs;
    const found = slugs.map(async (slug) => {
      const checksum = crc32(slug);
      const { header: numbers } = await this.binary(files[checksum % files.length]);
      return /** @type {const} */ ([slug, numbers[`=${slug}`] ?? numbers[checksum]]);
    });
    return new Map((await Promise.all(found)).filter(([, number]) => number !== undefined));
  }

  /** @type {(paper: number) => Promise<number[]>} */
  related(paper) {
    return this.#itemOf(this.meta.related, this.meta.relatedSize, paper);
  }

  /**
   * Returns the names that have this word or, if `isStart`, one that starts so. Each is its words, with its papers.
   * @type {(word: string, isStart: boolean) => Promise<Author[]>}
   */
  authorsWith(word, isStart) {
    const [first = 0, second] = [...word].map((letter) => letter.codePointAt(0) ?? 0);
    const wanted = isStart ? ` ${word}` : ` ${word} `;
    return this.#ofAllSegments(async ({ authors, firstPaper }) => {
      /** @type {string[][]} */
      const square = await this.#json(authors);
      const row = square[first % square.length];
      const names = isStart && !second ? row : [row[(second ?? 0) % row.length]];
      /** @type {{header: Record<string, number[]>}[]} */
      const files = await Promise.all(names.map((name) => this.binary(name)));
      return files
        .flatMap((file) => Object.entries(file.header))
        .filter(([name]) => ` ${name.replaceAll("-", " ")} `.includes(wanted))
        .map(([name, papers]) => ({ name: name.split(" "), papers: papers.map((paper) => firstPaper + paper) }));
    });
  }

  /** @type {(kind: "authors" | "venues" | "tags") => Promise<NameRule[]>} */
  async nameRules(kind) {
    return this.meta.names[kind] ? this.#json(this.meta.names[kind]) : [];
  }

  /** @type {() => Promise<Facets>} */
  async facets() {
    const listOf = (/** @type {keyof Facets} */ key) =>
      this.#ofAllSegments(async ({ facets }) => (await this.#json(facets))[key]);
    const [years, code, topics] = await Promise.all([listOf("years"), listOf("code"), listOf("topics")]);
    return { years, code, topics };
  }

  /**
   * Returns each paper's date, as YYYYMMDD.
   * @type {() => Promise<number[]>}
   */
  dates() {
    return this.#ofAllSegments(({ dates }) => this.#json(dates));
  }

  /**
   * Returns the papers that have values in one of the owner's fields, in that field's order.
   * @type {(name: string) => Promise<[paper: number, values: string[]][]>}
   */
  async column(name) {
    const [, , file] = this.meta.fields.find(([own]) => own === name) ?? [];
    return file ? this.#json(file) : [];
  }

  /** @type {() => Promise<number[]>} */
  daysAdded() {
    return this.#ofAllSegments(({ added }) => this.#json(added));
  }
}

/**
 * The index stays open from one search to the next, for as long as it is the one that is published.
 * @type {Promise<Index> | null}
 */
let current = BUILT_IN_META && Promise.resolve(new Index(BUILT_IN_META));

/**
 * Runs a task on one index. A new deployment removes files of the old index, so a task that fails,
 * or finds its index out of date, runs once more on one that is opened anew.
 * @type {<T>(task: (index: Index) => Promise<T>, options?: {checksVersion: boolean}) => Promise<T>}
 */
export async function withIndex(task, { checksVersion } = { checksVersion: true }) {
  const start = performance.now();
  try {
    return await attempt(task, current && checksVersion ? publishedVersion() : null);
  } catch (error) {
    if (performance.now() - start > TIMEOUT_MS / 2) throw error; // The reader has waited long enough.
    return attempt(task, null);
  }
}

/** @type {<T>(task: (index: Index) => Promise<T>, published: Promise<string | null> | null) => Promise<T>} */
async function attempt(task, published) {
  current ??= Index.open();
  const used = current;
  try {
    const index = await used;
    const [result, version] = await Promise.all([task(index), published]);
    if (version && version !== index.meta.version) throw new Error("the site has been updated");
    return result;
  } catch (error) {
    if (current === used) current = null; // Otherwise another task has already opened a newer one.
    throw error;
  }
}
