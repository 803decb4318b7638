// The map's file is unpacked here. Each point is a paper.
import { ROOT } from "../dom.js";

/** @import { Mark } from "./marks.js" */
/** @typedef {{x: number, y: number}} XY A place or a distance. */
/**
 * @typedef {object} Topic
 * @property {string} slug
 * @property {string} name
 * @property {string} parent The slug of the topic above it, or "".
 * @property {number} size Its papers in the whole site, of which the map may be a sample.
 * @property {Mark} mark
 * @property {Set<number>} points
 * @property {XY[]} spots Where its label may stand, the best first.
 */
/**
 * @typedef {object} MapData `papers`, `places` and `marks` have one item a point.
 * @property {number} grid The width and height of the map, in its own units.
 * @property {number[]} papers Their numbers in the search index.
 * @property {XY[]} places
 * @property {Mark[]} marks
 * @property {Topic[]} topics In the order of the legend.
 */
/** @typedef {Omit<Topic, "points" | "spots"> & {gaps: number[], spots: [number, number][]}} PackedTopic */
/** @typedef {Record<"gaps" | "x" | "y", number[]> & {grid: number, marks: Mark[], topics: PackedTopic[]}} Packed */

/**
 * Returns rising numbers, from how far each is from the one before.
 * @type {(gaps: number[]) => number[]}
 */
function addUp(gaps) {
  let sum = 0;
  return gaps.map((gap) => {
    sum += gap;
    return sum;
  });
}

/** @type {() => Promise<MapData>} */
export async function loadMap() {
  const reply = await fetch(new URL("map/points.json", ROOT), { cache: "no-cache" });
  /** @type {Packed} */
  const packed = await reply.json();
  return {
    grid: packed.grid,
    papers: addUp(packed.gaps),
    places: packed.x.map((x, point) => ({ x, y: packed.y[point] })),
    marks: packed.marks,
    topics: packed.topics.map(({ gaps, spots, ...topic }) => ({
      ...topic,
      points: new Set(addUp(gaps)),
      spots: spots.map(([x, y]) => ({ x, y })),
    })),
  };
}
