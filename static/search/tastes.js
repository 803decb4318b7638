// Reading the files that site_builder/site/search/tastes.py writes: each paper's vector, and its number by its slug.
import { crc32 } from "./crc32.js";

/** @import { Index } from "./index.js" */
/** @typedef {Float64Array} Taste How a paper differs from the average one. */
/**
 * @typedef {object} TastesMeta
 * @property {string[]} vectors File names: the vectors of `size` papers each, a signed byte for each dimension.
 * @property {number} size
 * @property {string[]} slugs File names: the papers' numbers, by the checksum of a slug or else by the slug.
 * @property {number} ranked How many of the latest papers are ranked.
 */

/**
 * The numbers of those that are ranked, the latest first.
 * @type {(index: Index) => number[]}
 */
export function recentPapers({ meta }) {
  return Array.from({ length: Math.min(meta.papers, meta.tastes.ranked) }, (_, at) => meta.papers - 1 - at);
}

/** @type {(index: Index, papers: number[]) => Promise<Taste[]>} */
export async function tastesOf(index, papers) {
  const { vectors, size } = index.meta.tastes;
  const needed = [...new Set(papers.map((paper) => Math.floor(paper / size)))];
  const loaded = await Promise.all(needed.map((number) => index.binary(vectors[number])));
  const files = new Map(needed.map((number, at) => [number, loaded[at]]));
  return papers.map((paper) => {
    const { header: dimensions, body } = files.get(Math.floor(paper / size)) ?? loaded[0];
    return new Float64Array(new Int8Array(body.buffer, body.byteOffset + (paper % size) * dimensions, dimensions));
  });
}

/**
 * The number of each slug that the site has, or had for a paper that was merged into another.
 * @type {(index: Index, slugs: string[]) => Promise<Map<string, number>>}
 */
export async function numbersOf(index, slugs) {
  const files = index.meta.tastes.slugs;
  /** @type {(slug: string) => Promise<[string, number | undefined]>} */
  async function lookUp(slug) {
    const checksum = crc32(slug);
    const { header: numbers } = await index.binary(files[checksum % files.length]);
    return [slug, numbers[`=${slug}`] ?? numbers[checksum]];
  }
  const found = await Promise.all(slugs.map(lookUp));
  return new Map(found.flatMap(([slug, number]) => (number === undefined ? [] : [[slug, number]])));
}
